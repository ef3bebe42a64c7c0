"""Trying actions other than the best."""

import numpy as np

from seats.learning.encoder import Array


def explore(
    advantages: Array, masks: Array, epsilon: float, temperature: float, rng: np.random.Generator
) -> Array:
    """With chance `epsilon` any legal action; else one from the softmax at `temperature`."""
    # The largest of the advantages plus Gumbel's noise is a draw from their softmax.
    noise = rng.gumbel(size=masks.shape)
    at_random = rng.random((len(masks), 1)) < epsilon
    scores = np.where(at_random, noise, advantages + temperature * noise)
    actions: Array = np.where(masks, scores, -np.inf).argmax(1)
    return actions
