from seats.search.rollouts import Rollouts
from seats.search.sampler import Sampler


class Montecarlo(Sampler):
    """Makes the choice whose rollouts in the one-player model win most. A node is a rollout."""

    RATE = 500_000
    UNIT = "chance of winning"

    def prepare(self) -> None:
        self._search = Rollouts(self.threads)
