"""Models of how long a seat thinks."""

import math
from collections.abc import Callable
from random import Random

ThinkModel = Callable[[Random, float], float]
"""From a source of chance and the CPU seconds really spent, to the seconds that count."""

_LONGEST = 1e6


def _fixed(seconds: float) -> ThinkModel:
    return lambda rng, spent: seconds


def _uniform(low: float, high: float) -> ThinkModel:
    if low > high:
        raise ValueError("the lower bound must come first")
    return lambda rng, spent: rng.uniform(low, high)


def _lognormal(median: float, sigma: float) -> ThinkModel:
    if not median or sigma > 10:
        raise ValueError("the median must be above 0, and sigma at most 10")
    return lambda rng, spent: min(rng.lognormvariate(math.log(median), sigma), _LONGEST)


def _cpu(factor: float) -> ThinkModel:
    return lambda rng, spent: spent * factor


_MODELS: dict[str, tuple[str, Callable[..., ThinkModel]]] = {
    "fixed": ("SECONDS", _fixed),
    "uniform": ("LOW,HIGH", _uniform),
    "lognormal": ("MEDIAN,SIGMA", _lognormal),
    "cpu": ("FACTOR", _cpu),
}


def think_model(text: str) -> ThinkModel:
    """Read ``fixed:0.5``, ``uniform:0.1,2``, ``lognormal:1,0.5`` or ``cpu:10``."""
    kind, _, arguments = text.strip().lower().partition(":")
    if kind not in _MODELS:
        forms = ", ".join(f"{name}:{form}" for name, (form, _) in _MODELS.items())
        raise ValueError(f"{text!r} is not a model of time: use {forms}")
    form, make = _MODELS[kind]
    try:
        numbers = [float(word) for word in arguments.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) != len(form.split(",")) or not all(0 <= n <= _LONGEST for n in numbers):
        raise ValueError(f"{text!r} should be {kind}:{form}, from 0 to {_LONGEST:,.0f}")
    return make(*numbers)
