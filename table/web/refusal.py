"""A request that the server will not meet."""


class RefusedError(Exception):
    """`why` is one line that anyone may read."""

    def __init__(self, status: int, why: str) -> None:
        super().__init__(status, why)
        self.status, self.why = status, why
