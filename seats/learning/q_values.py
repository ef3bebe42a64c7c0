"""The arithmetic of Q-learning: rewards, targets and exploration, in thousands of points."""

from collections.abc import Sequence

import numpy as np

from seats.learning.encoder import Array

POINTS = 1000
"""In one unit of value."""


def rewards_of(
    points: int, shantens: Sequence[int] | Array, shaping: float, discount: float
) -> Array:
    """The reward after each of a seat's decisions: the hand's points, after the last.

    `shaping` is the points that a step of shanten is worth as a potential, which is 0 once the hand
    is over. The discounted sum from any decision thus changes by that decision's potential alone,
    whatever is played, and so the best policy stays the same (Ng, Harada and Russell, 1999).
    """
    potentials = np.append(-shaping * np.array(shantens, float), 0)
    rewards: Array = discount * potentials[1:] - potentials[:-1]
    rewards[-1] += points
    return rewards / POINTS


def bellman_targets(
    returns: Array, discounts: Array, masks: Array, online: Array, target: Array
) -> Array:
    """Double Q: `online` picks among the later decision's legal actions, and `target` values it."""
    best = np.where(masks, online, -np.inf).argmax(1)
    targets: Array = returns + discounts * target[np.arange(len(best)), best]
    return targets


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
