"""The table for reinforcement learning. docs/environments.md describes each name."""

from importlib import import_module
from typing import TYPE_CHECKING

from seats.extras import missing

try:
    import gymnasium

    from seats.learning.environment import TableEnv
except ModuleNotFoundError:
    raise ModuleNotFoundError(missing("train")) from None

from rules.actions import ACTIONS
from seats.learning.encoder import VERSION as ENCODER_VERSION
from seats.learning.encoder import action_mask, encode
from seats.learning.one_seat import OneSeatEnv

if TYPE_CHECKING:
    from seats.learning.vector_env import OneSeatVectorEnv
    from seats.vector.table import VectorTable

__all__ = [
    "ACTIONS",
    "ENCODER_VERSION",
    "OneSeatEnv",
    "OneSeatVectorEnv",
    "TableEnv",
    "VectorTable",
    "action_mask",
    "encode",
]

_COMPILED = {"VectorTable": "seats.vector.table", "OneSeatVectorEnv": "seats.learning.vector_env"}

gymnasium.register(f"tai16/OneSeat-v{ENCODER_VERSION}", f"{__name__}:OneSeatEnv")
gymnasium.register(
    f"tai16/OneSeatVector-v{ENCODER_VERSION}", vector_entry_point=f"{__name__}:OneSeatVectorEnv"
)


def __getattr__(name: str) -> object:
    """Only those who use the vector table wait for numba."""
    if name not in _COMPILED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_COMPILED[name]), name)
