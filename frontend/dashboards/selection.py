"""The part of a study that a person has chosen to look at."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from analysis.budgets.groups import BY
from analysis.exploring.timeline import seconds_of
from tracks import InputError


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
        return cls(
            given.get("animal", ""),
            given.get("group", ""),
            _seconds(since) if since else -math.inf,
            _seconds(until) if until else math.inf,
        )

    @property
    def timed(self) -> bool:
        return math.isfinite(self.since_s) or math.isfinite(self.until_s)

    def __bool__(self) -> bool:
        return self != Selection()

    def of(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Of a timeline, whose bouts it cuts to size, or of a track."""
        if self.animal:
            rows = rows[rows["animal"] == self.animal]
        for column in rows:
            if self.group and column.startswith(BY) and (BY + self.group).startswith(f"{column}="):
                rows = rows[rows[column] == (BY + self.group).removeprefix(f"{column}=")]
        if not self.timed:
            return rows
        if "start" in rows:
            return rows[seconds_of(rows["start"]).between(self.since_s, self.until_s, "left")]
        start_s = rows["start_s"].clip(lower=self.since_s)
        end_s = (rows["start_s"] + rows["duration_s"]).clip(upper=self.until_s)
        return rows.assign(start_s=start_s, duration_s=end_s - start_s)[end_s >= start_s]


def _seconds(text: str) -> float:
    seconds = pd.to_numeric(text, errors="coerce")
    if pd.isna(seconds):
        seconds = seconds_of(
            pd.to_datetime(pd.Series([text]), format="ISO8601", utc=True, errors="coerce")
        )[0]
    if not math.isfinite(seconds):
        raise InputError(f"'{text}' is not a time. Write one such as 2024-05-01T10:00, or seconds.")
    return float(seconds)
