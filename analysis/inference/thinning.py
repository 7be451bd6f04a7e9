"""Keeping an even sample of draws that are too large to keep all."""

from typing import Generic, TypeVar

Draw = TypeVar("Draw")


class Thinned(Generic[Draw]):
    """Holds between `least` and twice as many, however many are offered.

    If `expected` says how many will be, it asks for none that it would soon drop.
    """

    def __init__(self, least: int, expected: int = 0) -> None:
        self.kept: list[Draw] = []
        self.seen, self._stride, self._least = 0, expected // (2 * least) + 1, least

    @property
    def wants_next(self) -> bool:
        return self.seen % self._stride == 0

    def offer(self, draw: Draw) -> None:
        if self.wants_next:
            self.kept.append(draw)
        if len(self.kept) == 2 * self._least:
            self.kept, self._stride = self.kept[::2], 2 * self._stride
        self.seen += 1
