import os

import numpy as np
import pytest
import safetensors.numpy

from seats.learning import encoder
from seats.learning.networks import NETWORKS
from seats.learning.weights import MOST_BYTES, SHIPPED, load, save
from tests.seats.learning.untrained import untrained

WEIGHTS = untrained().weights
HEADER = {"tai16_format": "1", "encoder": str(encoder.VERSION), "network": "suits"}
GOOD = safetensors.numpy.save(WEIGHTS, HEADER)


def with_header(**changes):
    return safetensors.numpy.save(WEIGHTS, HEADER | changes)


def with_weights(**changes):
    weights = {name: w for name, w in (WEIGHTS | changes).items() if w is not None}
    return safetensors.numpy.save(weights, HEADER)


@pytest.mark.parametrize("network", NETWORKS)
def test_a_model_comes_back_as_it_was_saved(tmp_path, network):
    model = untrained(network)
    save(model, path := tmp_path / "mine.safetensors")
    np.testing.assert_equal(tuple(load(path)), tuple(model))
    assert list(tmp_path.iterdir()) == [path]


def test_the_shipped_file_is_small():
    assert load(SHIPPED).network in NETWORKS
    assert SHIPPED.stat().st_size < 2_000_000


BROKEN = {
    "is empty": b"",
    "cut short": GOOD[:-1],
    "not a safetensors file": b"PK\3\4 as torch.save writes",
    "larger than 16 MB": bytes(MOST_BYTES + 1),
    "not a model that `tai16 train` wrote": safetensors.numpy.save(WEIGHTS),
    "it has format 2": with_header(tai16_format="2"),
    "its encoder has format 2": with_header(encoder="2"),
    r"unknown network 'a\\nb'": with_header(network="a\nb"),
    "'scale' of the suits network is missing": with_weights(scale=None),
    "has no weight 'more'": with_weights(more=np.ones(1, "f")),
    r"has shape \(2,\), not \(1,\)": with_weights(scale=np.ones(2, "f")),
    "has type F16": with_weights(scale=np.ones(1, "e")),
    "'scale' holds NaN": with_weights(scale=np.full(1, np.nan, "f")),
    "huge number": with_weights(scale=np.full(1, -np.inf, "f")),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_file_gets_one_line(tmp_path, cause):
    (path := tmp_path / "mine.safetensors").write_bytes(BROKEN[cause])
    with pytest.raises(ValueError, match=rf"^\S+mine.safetensors: .*{cause}.*\Z"):
        load(path)


def test_what_is_no_file_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, cause in ("gone", "No such file"), (".", "not a file"), ("pipe", "not a file"):
        with pytest.raises(ValueError, match=cause):
            load(tmp_path / name)
