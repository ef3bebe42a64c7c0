"""What steers Q-learning and PPO. docs/learning.md explains each setting."""

from pydantic import BaseModel, Field


class DqnSettings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    """The defaults suit a network that starts from nothing."""

    learning_rate: float = Field(default=2e-3, gt=0, le=1)
    discount: float = Field(default=0.9, ge=0, le=1)
    steps: int = Field(default=1, ge=1, le=100)
    shaping: float = Field(default=1000, ge=0, le=10**6)
    anchor: float = Field(default=0, ge=0, le=1000)
    epsilon: float = Field(default=0.1, ge=0, le=1)
    temperature: float = Field(default=0, ge=0, le=1000)
    warm_up: int = Field(default=100, ge=0, le=10**9)
    tables: int = Field(default=16, ge=1, le=1024)
    batch: int = Field(default=64, ge=1, le=4096)
    reuse: float = Field(default=2, gt=0, le=100)
    buffer: int = Field(default=50_000, ge=100, le=2_000_000)
    target_every: int = Field(default=100, ge=1, le=10**9)


FROM_A_MODEL = DqnSettings(
    learning_rate=2e-4,
    discount=1,
    steps=4,
    shaping=0,
    anchor=0.05,
    epsilon=0,
    temperature=1,
    warm_up=1000,
    tables=64,
    batch=256,
    reuse=1,
)
"""A hand's points are mostly luck, so a network that already plays well must move gently."""

ITSELF, PAST = "itself", "past"
"""Opponents in PPO: the learner, whose moves then count too, and one of its earlier selves."""


class PpoSettings(BaseModel, frozen=True, extra="forbid", allow_inf_nan=False):
    learning_rate: float = Field(default=4e-4, gt=0, le=1)
    entropy: float = Field(default=0.007, ge=0, le=1)
    trace: float = Field(default=0.97, ge=0, le=1)
    warm_up: int = Field(default=30_000, ge=0, le=10**9)
    tables: int = Field(default=4096, ge=1, le=16_384)
    batch: int = Field(default=2048, ge=16, le=65_536)
