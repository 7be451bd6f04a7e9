"""Refusals that are about a stated limit, and not about the input itself."""

from tracks import InputError


class LimitError(InputError):
    """`status` is what the API answers."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status
