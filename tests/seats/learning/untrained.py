"""Networks of random weights, which are quick to make and play legally."""

import numpy as np

from seats.learning.networks import NETWORKS
from seats.learning.weights import Model


def untrained(network="suits", seed=0):
    rng, shapes = np.random.default_rng(seed), NETWORKS[network].shapes() | {"scale": (1,)}
    weights = {name: rng.normal(0, 0.1, shape).astype("f") for name, shape in shapes.items()}
    return Model(network, weights, {"made by": "chance"})
