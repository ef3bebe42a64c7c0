"""A critic that learns from hands at the vector table, and their returns without the luck."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from seats.learning.critic import appraise, layer_shapes
from seats.search.compiled import Array, as_matrix, records
from seats.search.shapes import TABLES
from seats.vector.critic_inputs import POSITION, describe_all
from seats.vector.engine import Engine
from seats.vector.guesses import NOTES
from seats.vector.surprises import SURPRISE

_BATCH = 512


class Critic(torch.nn.Module):
    def __init__(self, hidden: Sequence[int], device: torch.device) -> None:
        super().__init__()
        weights, shapes = [], layer_shapes(*hidden)
        for shape in shapes:
            spread = (0.02 if shape == shapes[-1] else 1) * shape[0] ** -0.5
            weights += [torch.randn(shape) * spread, torch.zeros(shape[1])]
        self.weights, self._device = torch.nn.ParameterList(weights).to(device), device
        self.optimiser = torch.optim.Adam(self.weights, fused=True)

    def forward(self, positions: Array, surprises: Array) -> tuple[Any, Any]:
        given = (torch.as_tensor(part, device=self._device) for part in (positions, surprises))
        return appraise([*self.weights], *given)

    def learn(self, steps: "Steps", rows: Array, rate: float) -> None:
        self.optimiser.param_groups[0]["lr"] = rate
        for batch in np.array_split(rows, len(rows) // _BATCH + 1):
            value, luck = self(steps.positions.take(batch, 0), steps.surprises.take(batch, 0))
            returns = torch.as_tensor(steps.returns[batch], device=self._device)
            self.optimiser.zero_grad()
            # Wide enough that only the rare great hands are cut, and the mean is what is learned.
            error = torch.nn.functional.huber_loss(value + luck, returns, delta=3)
            error.backward()  # type: ignore[no-untyped-call]
            self.optimiser.step()


class Steps(NamedTuple):
    """A row for each decision of any seat. Values are by seat from the one whose turn it is."""

    positions: Array
    surprises: Array
    outcomes: Array
    """The payment less all later luck."""
    returns: Array
    """The same, leaning on the critic's later values: less noisy, but blind where it is."""
    advantages: Array
    """The return less the critic's value."""


class Watcher:
    """Shows the critic one hand at each table. `styles` is [table, chair]."""

    def __init__(self, critic: Critic, engine: Engine, styles: Array) -> None:
        self._critic, self._engine, self._styles = critic, engine, styles
        self.notes = records(NOTES, len(styles))
        self.luck = np.zeros(styles.shape)
        """Of the draws so far, in points by chair."""
        self.rows = 0
        self._seen: list[tuple[Array, ...]] = []

    @torch.no_grad()
    def see(self, which: Array, actions: Array) -> None:
        engine, rows = self._engine, (records(POSITION, len(which)), records(SURPRISE, len(which)))
        state = engine.tables, self.notes, self._styles
        describe_all(TABLES, engine.odds, engine.terms, *state, which, *rows)
        positions, surprises = map(as_matrix, rows)
        value, luck = (part.cpu().numpy().copy() for part in self._critic(positions, surprises))
        places = 4 * which[:, None] + (engine.tables["turn"][which, None] + np.arange(4)) % 4
        self.luck.ravel()[places] += luck * engine.terms.usual_win
        self._seen.append((positions, surprises, places, value, luck))
        self.rows += len(which)

    def steps(self, trace: float) -> Steps:
        """Once the hands are over. These are TD(λ) returns, with `trace` for λ."""
        ahead = (self._engine.payments / self._engine.terms.usual_win).ravel().astype(np.float32)
        paid, found = ahead.copy(), []
        for *_, places, value, luck in reversed(self._seen):
            found.append((paid[places], ahead[places]))
            paid[places] -= luck
            ahead[places] = value + trace * (ahead[places] - luck - value)
        positions, surprises, _, value, luck = map(np.concatenate, zip(*self._seen, strict=True))
        outcomes, returns = map(np.concatenate, zip(*reversed(found), strict=True))
        return Steps(positions, surprises, outcomes, returns, returns - value - luck)
