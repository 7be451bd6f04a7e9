"""The part of a study that a person has chosen to look at."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.sequences.groups import BY
from analysis.sequences.timeline_table import seconds_of
from tracks import InputError
from tracks.clock import ClockSummary, seconds_ahead, zone_name
from tracks.errors import quoted

_FURTHEST_S, _RULED_S = 1e12, 9e9


@dataclass(frozen=True)
class Selection:
    """`group` is written NAME=LEVEL. Times are seconds, from 1970 where they are on the clock."""

    animal: str = ""
    group: str = ""
    since_s: float = -math.inf
    until_s: float = math.inf

    @classmethod
    def parse(cls, given: Mapping[str, str], zone: str = "UTC") -> "Selection":
        """Times that name no zone of their own are in `zone`."""
        since, until = given.get("since"), given.get("until")
        selection = cls(
            given.get("animal", ""),
            given.get("group", ""),
            _seconds(since, zone) if since else -math.inf,
            _seconds(until, zone, last=True) if until else math.inf,
        )
        if selection.since_s > selection.until_s:
            raise InputError(f"The selection ends ({until}) before it begins ({since}).")
        return selection

    @property
    def timed(self) -> bool:
        return math.isfinite(self.since_s) or math.isfinite(self.until_s)

    def __bool__(self) -> bool:
        return self != Selection()

    def as_query(self) -> dict[str, str]:
        times = {"since": self.since_s, "until": self.until_s}
        query = {name: str(seconds) for name, seconds in times.items() if math.isfinite(seconds)}
        return query | {name: it for name in ("animal", "group") if (it := getattr(self, name))}

    def in_fields(self, clock: ClockSummary | None) -> dict[str, str]:
        """The times as the page's form holds them."""
        return {
            name: _on_the_clock(seconds, clock) if clock else f"{seconds:.10g}"
            for name, seconds in [("since", self.since_s), ("until", self.until_s)]
            if math.isfinite(seconds)
        }

    def in_words(self, clock: ClockSummary | None) -> str:
        parts = []
        if self.animal:
            parts.append(f"animal {self.animal}")
        if self.group:
            parts.append(self.group)
        for word, seconds in [("from", self.since_s), ("until", self.until_s)]:
            if math.isfinite(seconds):
                parts.append(f"{word} {_written(seconds, clock)}")
        return ", ".join(parts)

    def of(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Of a timeline, whose bouts it cuts to size, or of a track."""
        if self.animal:
            rows = rows[rows["animal"] == self.animal]
        if self.group:
            column, level = self._column_and_level(rows)
            rows = rows[rows[column] == level]
        if not self.timed:
            return rows
        if "start" in rows:
            return rows[seconds_of(rows["start"]).between(self.since_s, self.until_s, "left")]
        start_s = rows["start_s"].clip(lower=self.since_s)
        end_s = (rows["start_s"] + rows["duration_s"]).clip(upper=self.until_s)
        within = (end_s > start_s) | ((end_s == start_s) & (rows["duration_s"] == 0))
        return rows.assign(start_s=start_s, duration_s=end_s - start_s)[within]

    def _column_and_level(self, rows: pd.DataFrame) -> tuple[str, str]:
        """A column's own name may hold an equals sign."""
        names = {name.removeprefix(BY): name for name in rows if name.startswith(BY)}
        for name, column in (names | {"animal": "animal"}).items():
            if self.group.startswith(f"{name}="):
                return column, self.group.removeprefix(f"{name}=")
        raise InputError(
            f"'{self.group}' is no group of these results. Write NAME=LEVEL, where the name is "
            f"among {quoted([*names, 'animal'], 40)}."
        )


def _on_the_clock(seconds: float, clock: ClockSummary) -> str:
    # Zones have no rules for the furthest times that a person may type.
    ahead_s = seconds_ahead(pd.Series([np.clip(seconds, -_RULED_S, _RULED_S)]), clock["zone"])[0]
    return str(np.datetime64(round(seconds + ahead_s), "s"))


def _written(seconds: float, clock: ClockSummary | None) -> str:
    if clock is None:
        return f"{seconds:,.10g} s"
    written, name = _on_the_clock(seconds, clock).replace("T", " ", 1), zone_name(clock)
    return f"{written} UTC" if name == "UTC" else f"{written} ({name})"


def _seconds(text: str, zone: str, *, last: bool = False) -> float:
    seconds = pd.to_numeric(text, errors="coerce")
    if pd.isna(seconds):
        moment = pd.to_datetime(pd.Series([text]), format="ISO8601", errors="coerce")
        if moment.dt.tz is None:
            # An hour that daylight saving repeats is taken whole.
            moment = moment.dt.tz_localize(zone, ambiguous=[not last], nonexistent="shift_forward")
        seconds = seconds_of(moment)[0]
    if not abs(seconds) < _FURTHEST_S:
        raise InputError(f"'{text}' is not a time. Write one such as 2024-05-01T10:00, or seconds.")
    return float(seconds)
