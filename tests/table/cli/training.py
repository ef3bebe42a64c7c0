"""For the tests of ``tai16 train``."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from seats.learning.weights import load


def needs_torch(test):
    absent = pytest.mark.skipif(find_spec("torch") is None, reason="PyTorch is not installed")
    return pytest.mark.torch(absent(test))


def differing(one, other):
    first, second = (load(Path(f"{name}.safetensors")).weights for name in (one, other))
    return {name for name in first if not np.array_equal(first[name], second[name])}
