"""The part of a study that a person has chosen to look at."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.sequences.groups import BY
from analysis.sequences.timeline_table import seconds_of
from tracks import InputError
from tracks.errors import quoted

_FURTHEST_S = 1e12


@dataclass(frozen=True)
class Selection:
    """`group` is written NAME=LEVEL. Times are seconds, from 1970 where they are on the clock."""

    animal: str = ""
    group: str = ""
    since_s: float = -math.inf
    until_s: float = math.inf

    @classmethod
    def parse(cls, given: Mapping[str, str]) -> "Selection":
        since, until = given.get("since"), given.get("until")
        selection = cls(
            given.get("animal", ""),
            given.get("group", ""),
            _seconds(since) if since else -math.inf,
            _seconds(until) if until else math.inf,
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

    def in_words(self, on_clock: bool) -> str:
        parts = []
        if self.animal:
            parts.append(f"animal {self.animal}")
        if self.group:
            parts.append(self.group)
        for word, seconds in [("from", self.since_s), ("until", self.until_s)]:
            if math.isfinite(seconds):
                parts.append(f"{word} {_written(seconds, on_clock)}")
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


def _written(seconds: float, on_clock: bool) -> str:
    if not on_clock:
        return f"{seconds:,.10g} s"
    return f"{np.datetime64(round(seconds), 's')} UTC".replace("T", " ", 1)


def _seconds(text: str) -> float:
    seconds = pd.to_numeric(text, errors="coerce")
    if pd.isna(seconds):
        seconds = seconds_of(
            pd.to_datetime(pd.Series([text]), format="ISO8601", utc=True, errors="coerce")
        )[0]
    if not abs(seconds) < _FURTHEST_S:
        raise InputError(f"'{text}' is not a time. Write one such as 2024-05-01T10:00, or seconds.")
    return float(seconds)
