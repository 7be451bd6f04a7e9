"""One fit to time, and what came of it."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.cases import Case


class Task(NamedTuple):
    """`folder` is shared by all tasks, and holds their results under their names."""

    name: str
    case: Case
    file: Path
    seed: int
    folder: Path

    @property
    def spec(self):
        return {**self.case.spec, "seed": self.seed}


class Timing(NamedTuple):
    seconds: float
    summary: dict = {}
    peak_gb: float | None = None
    remark: str = ""

    def __str__(self):
        memory = f"{self.peak_gb:.2f} GB" if self.peak_gb else ""
        draws = f"{self.summary['draws']} draws" if self.summary.get("draws") else ""
        facts = [memory, self.summary.get("verdict"), draws, self.remark]
        return f"{self.seconds:6.1f} s  " + ", ".join(filter(None, facts))
