"""The time that a fit has left, at every moment of it.

Only the sampler can measure what remains. Before it, the size of the data and the time taken so far
are all there is to go by, and after it comes the summarising.
"""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from analysis.core.progress import PREPARING, SUMMARISING, Progress, Report, ignore

_TICK_S = 1
# A plain fit on two cores takes about so long, and so much more for each row.
_FIT_S, _SUMMARISING_S = (3, 1.5e-4), (1, 3e-5)
# From a quarter of the way to the sampler's start, this is within a factor of two.
_LEFT_TO_TAKEN = 1.5


class Forecast:
    """A report that adds the time left. Its fraction never falls, though a fit may start again."""

    def __init__(
        self, report: Report, rows: int, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._report, self._clock, self._lock = report, clock, threading.Lock()
        self._fit_s, self._summarising_s = (
            fixed + each * rows for fixed, each in (_FIT_S, _SUMMARISING_S)
        )
        self._last, self._began, self._told = PREPARING, clock(), clock()

    def __call__(self, progress: Progress) -> None:
        with self._lock:
            self._last = progress._replace(fraction=max(progress.fraction, self._last.fraction))
            self._told = self._clock()
        self.repeat()

    def repeat(self) -> None:
        with self._lock:
            self._report(self._last._replace(seconds_left=self._seconds_left()))

    def _seconds_left(self) -> float:
        stage, fraction, left_s = self._last
        taken_s, silent_s = self._clock() - self._began, self._clock() - self._told
        if stage == SUMMARISING.stage:
            return _count_down(self._summarising_s, silent_s)
        if left_s is not None:
            return _count_down(left_s, silent_s) + self._summarising_s
        by_pace = taken_s * min(_LEFT_TO_TAKEN, (1 - fraction) / max(fraction, 1e-9))
        return max(self._fit_s - taken_s, by_pace)


def _count_down(expected_s: float, taken_s: float) -> float:
    """What has outlasted its estimate tends to go on for a while."""
    return max(expected_s - taken_s, taken_s / 2)


@contextlib.contextmanager
def forecasting(report: Report, rows: int) -> Iterator[Report]:
    """While the work is silent, a thread repeats its last report with a new time."""
    if report is ignore:
        yield ignore
        return
    forecast, is_over = Forecast(report, rows), threading.Event()

    def tick() -> None:
        while not is_over.wait(_TICK_S):
            forecast.repeat()

    (ticking := threading.Thread(target=tick, daemon=True)).start()
    try:
        yield forecast
    finally:
        is_over.set()
        ticking.join()
