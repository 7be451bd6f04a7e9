"""The time and the distance from each fix to the one before."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from tracks.gps.fixes.sequence import MAX_SPEED_M_S, MIN_JUMP_M
from tracks.gps.geodesy import rough_distances_m
from tracks.gps.steps.schedules import SCHEDULE_WIDTH, Schedule, find_schedules
from tracks.runs import begins_run, run_starts


@dataclass(frozen=True)
class Intervals:
    """An entry for each fix.

    Attributes
    ----------
    seconds, metres
        Since the fix before. Seconds are NaN where a track begins, or after an impossible jump.
    clock_s
        The fix's own time, since 1970.
    animals
        The rows of each animal.
    metres_between
        Takes two lists of rows.
    """

    seconds: np.ndarray
    metres: np.ndarray
    clock_s: np.ndarray
    animals: list[slice]
    metres_between: Callable[[np.ndarray, np.ndarray], np.ndarray]

    @cached_property
    def schedules(self) -> list[Schedule]:
        return find_schedules(self.seconds, self.metres)

    @cached_property
    def own_schedules(self) -> list[list[Schedule]]:
        """Those of each animal."""
        return [find_schedules(self.seconds[own], self.metres[own]) for own in self.animals]

    def reach_m(self, fixes: np.ndarray, within_s: np.ndarray) -> np.ndarray:
        """From each of these fixes to the one about so much later, or to its track's last."""
        begins = np.isnan(self.seconds)
        times_s = np.where(begins, 1, self.seconds).cumsum()
        tracks = begins.cumsum()
        lasts = np.searchsorted(tracks, tracks[fixes], "right") - 1
        later = np.searchsorted(times_s, times_s[fixes] + (1 - SCHEDULE_WIDTH) * within_s)
        return self.metres_between(fixes, np.minimum(later, lasts))


def intervals_of(fixes: pd.DataFrame, planar: bool = False) -> Intervals:
    """The fixes are in order of animal, track and time."""
    begins = begins_run(fixes["animal"], fixes["track"])
    seconds = fixes["time"].diff().dt.total_seconds().mask(begins).to_numpy(copy=True)
    between, each = partial(rough_distances_m, fixes, planar=planar), np.arange(len(fixes))
    metres = between(each - 1, each)
    if not planar:
        seconds[metres > np.maximum(MAX_SPEED_M_S * seconds, MIN_JUMP_M)] = np.nan
    clock_s = (fixes["time"] - pd.Timestamp(0, tz="UTC")).dt.total_seconds().to_numpy()
    firsts = run_starts(fixes["animal"]).tolist()
    animals = list(map(slice, firsts, [*firsts[1:], len(fixes)]))
    return Intervals(seconds, metres, clock_s, animals, between)
