"""The clock that hours and dates are told by. The zone of a file's own times is another matter."""

import re
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from typing_extensions import TypedDict

_DEGREES_AN_HOUR = 15
_ENOUGH_LONGITUDES = 10_000


class ClockSummary(TypedDict):
    """What a dataset's or a result's summary says of its clock."""

    # Of timelines and selections, and of hours too unless the clock `travels`.
    zone: str
    from_positions: bool
    # Whether some fixes lie so far east or west that they have hours of their own.
    travels: bool
    # The variables that follow this clock or the sun, and are not the files' own.
    columns: list[str]


@dataclass(frozen=True)
class Clock:
    """A named zone or, `from_positions`, the sun's time to the nearest hour.

    The sun's time has no daylight saving or borders to shift a daily cycle, and exists at sea. It
    is kept to whole hours, since hours beside times in UTC would give away an exact longitude.
    Then `zone` is that of the study's middle. It holds for 15° to each side, so that no resident
    flips between two hours, and a place beyond has the hour nearest its own longitude.
    """

    zone: str = "UTC"
    from_positions: bool = False

    @classmethod
    def at(cls, longitude: pd.Series) -> Self:
        """That of the middle one of these places, which may lie on both sides of the date line."""
        degrees = longitude.to_numpy()[:: len(longitude) // _ENOUGH_LONGITUDES + 1]
        centre = np.angle(np.exp(1j * np.radians(degrees)).sum(), deg=True)
        middle = centre + np.quantile(_wrapped(degrees - centre), 0.5, method="lower")
        return cls(f"UTC{round(float(_wrapped(middle)) / _DEGREES_AN_HOUR):+03}:00", True)

    def is_valid(self) -> bool:
        """Whether it can be read. One from a file may not be."""
        try:
            pd.Timestamp(0, tz=self.zone)
        except (ValueError, LookupError, OSError):
            return False
        return not self.from_positions or bool(re.fullmatch(r"UTC[-+]\d\d:00", self.zone))

    def hours_ahead(self, longitude: pd.Series) -> NDArray[np.int64]:
        """Of `zone`, at each place. Dates run on across the date line, and jump on the far side."""
        if not self.from_positions:
            return np.zeros(len(longitude), dtype=np.int64)
        meridian = _DEGREES_AN_HOUR * pd.Timestamp(0, tz=self.zone).utcoffset() / pd.Timedelta("1h")
        hours = _wrapped(longitude.to_numpy() - meridian) / _DEGREES_AN_HOUR
        return np.where(np.abs(hours) > 1, hours.round(), 0).astype(np.int64)

    def read(self, instants: pd.Series, longitude: pd.Series | None = None) -> pd.Series:
        """What it shows at these instants, as times with no zone; without places, in `zone`."""
        shown = instants.dt.tz_convert(self.zone).dt.tz_localize(None)
        if longitude is not None and (ahead := self.hours_ahead(longitude)).any():
            return shown + ahead * np.timedelta64(3600, "s")
        return shown


def seconds_ahead(seconds: pd.Series, zone: str) -> pd.Series:
    """How far a zone is ahead of UTC at these seconds since 1970."""
    instants = pd.to_datetime(seconds.astype("int64"), unit="s", utc=True)
    return (Clock(zone).read(instants) - instants.dt.tz_localize(None)).dt.total_seconds()


def _wrapped(degrees: NDArray[np.float64]) -> NDArray[np.float64]:
    return degrees - 360 * np.floor(degrees / 360 + 0.5)


def zone_name(clock: ClockSummary) -> str:
    """For an axis of time, such as "local time, UTC+1" or "Europe/Zurich"."""
    if not clock["from_positions"]:
        return clock["zone"]
    return _offset(clock) if clock["travels"] else f"local time, {_offset(clock)}"


def hours_name(clock: ClockSummary) -> str:
    """For an axis of hours or dates."""
    return "local time at each place" if clock["travels"] else zone_name(clock)


def describe_clock(clock: ClockSummary, verb: str = "are") -> str:
    """A sentence, in the tense of the `verb`."""
    if not clock["from_positions"]:
        return f"Hours and dates {verb} those of {clock['zone']}."
    where = (
        f"that of each place, with timelines in {_offset(clock)}"
        if clock["travels"]
        else _offset(clock)
    )
    return (
        f"Hours and dates {verb} in local time by the sun, to the nearest hour and with no "
        f"daylight saving: {where}."
    )


def _offset(clock: ClockSummary) -> str:
    return f"UTC{int(clock['zone'][3:6]):+}"
