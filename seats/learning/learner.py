"""A network of `NETWORKS` with PyTorch's weights, so that it can learn."""

from __future__ import annotations

import torch
from torch import Tensor

from rules.actions import ACTIONS
from rules.errors import InputError
from seats.learning.encoder import Array
from seats.learning.inputs import Inputs
from seats.learning.networks import FIXED, NETWORKS, Outputs
from seats.learning.weights import Model

_FIRST_SCALE = 0.05
# A softmax over advantages that all start near 0 tries every action.
_OUTPUTS = ("advantage", "worth", "value", "price", "reading", "outlook_to_odds")


class Learner(torch.nn.Module):
    """Fresh weights come from PyTorch's own generator. Dropout acts in `train` mode only."""

    def __init__(self, network: str) -> None:
        super().__init__()
        self.network, self.read = network, NETWORKS[network].read
        for name, shape in NETWORKS[network].shapes().items():
            self.register_parameter(name, torch.nn.Parameter(_fresh(name, shape)))
        self.scale = torch.nn.Parameter(torch.tensor([_FIRST_SCALE]))
        for name, array in FIXED.items():
            self.register_buffer(name, torch.tensor(array), persistent=False)

    @classmethod
    def of(cls, model: Model) -> Learner:
        learner = cls(model.network)
        learner.load_state_dict({name: torch.tensor(w) for name, w in model.weights.items()})
        return learner

    def model(self, notes: dict[str, str]) -> Model:
        """A copy of the weights as they are now."""
        weights = {name: w.cpu().numpy().copy() for name, w in self.state_dict().items()}
        return Model(self.network, weights, notes)

    @property
    def device(self) -> torch.device:
        return self.scale.device

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Advantages [observation, action], -inf where illegal, and worth [observation]."""
        of_choices, worth, _ = self.run(inputs)
        illegal = worth.new_full((len(worth), len(ACTIONS)), -torch.inf)
        places = self.tensor(inputs.owner), self.tensor(inputs.action)
        return illegal.index_put(places, of_choices), worth

    def run(self, inputs: Inputs) -> Outputs:
        weights = dict(self.named_parameters()) | dict(self.named_buffers())
        return NETWORKS[self.network].run(weights, Inputs(*map(self.tensor, inputs)), self._dropout)

    def tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, device=self.device).contiguous()

    @torch.no_grad()
    def best_actions(self, observations: Array, masks: Array) -> Array:
        return self.forward(self.read(observations, masks))[0].argmax(1).cpu().numpy()

    def values(self, inputs: Inputs) -> Tensor:
        """Q [observation, action] in thousands of points, -inf where illegal."""
        advantages, worth = self.forward(inputs)
        illegal = advantages.isneginf()
        # An infinity in the product would make the gradient of `scale` not a number.
        behind = (advantages - advantages.amax(1, keepdim=True)).masked_fill(illegal, 0)
        return (worth[:, None] + self.scale * behind).masked_fill(illegal, -torch.inf)

    def _dropout(self, units: Tensor) -> Tensor:
        return torch.nn.functional.dropout(units, NETWORKS[self.network].dropout, self.training)


def _fresh(name: str, shape: tuple[int, ...]) -> Tensor:
    if len(shape) == 1:
        return torch.zeros(shape)
    return torch.randn(shape) * (0.1 if name in _OUTPUTS else 0.7) * float(shape[0] ** -0.5)


def best_device(wanted: str | None = None) -> torch.device:
    """The device with that name, or else a GPU if there is one."""
    if wanted is None:
        wanted = "mps" if torch.backends.mps.is_available() else "cpu"
        return torch.device("cuda" if torch.cuda.is_available() else wanted)
    try:
        torch.zeros(1, device=wanted).item()
    except (RuntimeError, AssertionError, ImportError):
        raise InputError(
            f"PyTorch has no device {wanted!r} here: the usual ones are cpu, cuda and mps"
        ) from None
    return torch.device(wanted)
