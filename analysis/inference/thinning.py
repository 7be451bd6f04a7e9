"""Keeping an even sample of draws that are too large to keep all."""

from typing import Generic, TypeVar

Draw = TypeVar("Draw")


class Thinned(Generic[Draw]):
    """Holds between `least` and twice as many, however many are offered."""

    def __init__(self, least: int) -> None:
        self.kept: list[Draw] = []
        self.seen, self._stride, self._least = 0, 1, least

    @property
    def wants_next(self) -> bool:
        return self.seen % self._stride == 0

    def offer(self, draw: Draw) -> None:
        if self.wants_next:
            self.kept.append(draw)
        if len(self.kept) == 2 * self._least:
            self.kept, self._stride = self.kept[::2], 2 * self._stride
        self.seen += 1
