"""How a running fit says where it is."""

from collections.abc import Callable
from typing import NamedTuple


class Progress(NamedTuple):
    stage: str
    fraction: float
    seconds_left: float | None = None


Report = Callable[[Progress], None]

PREPARING = Progress("Preparing the data", 0.02)
COMPILING = Progress("Compiling the model (slow only the first time)", 0.05)
STARTING = Progress("Finding where to start", 0.12)
SAMPLING_SPAN = (0.2, 0.95)
SUMMARISING = Progress("Summarising", 0.96)


def within(report: Report, start: float, end: float) -> Report:
    """For a part of the work, which takes the progress from one fraction to another."""
    return lambda at: report(at._replace(fraction=start + at.fraction * (end - start)))


def ignore(progress: Progress) -> None:
    """The report for callers who do not watch."""
