"""A tidy table with an account of every row, and its form on disk."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from tracks.reading.roles import Kind
from tracks.reading.times import to_instants

FORMAT_VERSION = 1
_FRAMES = ("table", "covariates")


@dataclass(frozen=True)
class Dataset:
    """What was read from one or more files.

    Attributes
    ----------
    table
        For GPS, a row for each fix, in order of animal, track and time: `animal`, `track`,
        `time` (UTC), `longitude`, `latitude`, `altitude_m`, `terrain` (NaN where unknown).
        For ethograms, a row for each bout, in order of observation and time: `animal`,
        `observation`, `behaviour`, `start_s`, `duration_s`, `next` (missing where the bout
        was cut off) and `start_known`.
    covariates
        The files' other columns as text, row for row with `table`.
    on_clock
        Whether times are real dates. If so, an ethogram's `start_s` counts from 1970 in UTC.
    dropped
        How many of the files' `rows` were left out, by reason.
    checksums
        Each file's SHA-256, by name.
    """

    kind: Kind
    table: pd.DataFrame
    covariates: pd.DataFrame
    on_clock: bool
    roles: dict[str, str]
    rows: int
    dropped: dict[str, int]
    assumptions: list[str]
    checksums: dict[str, str]

    def summary(self) -> dict[str, Any]:
        summary = {
            "kind": self.kind,
            "rows": self.rows,
            "kept": self.rows - sum(self.dropped.values()),
            "dropped": self.dropped,
            "animals": sorted(self.table["animal"].unique()),
            "columns": self.roles,
            "covariates": list(self.covariates.columns),
            "assumptions": self.assumptions,
        }
        if self.on_clock:
            summary["first"], summary["last"] = (time.isoformat() for time in self._span())
        if self.kind == "ethogram":
            bouts = self.table.groupby(["animal", "behaviour"])["duration_s"]
            budget = bouts.agg(bouts="size", seconds="sum").round(6)
            summary["budget"] = budget.reset_index().to_dict("records")
        return summary

    def _span(self) -> list[pd.Timestamp]:
        if self.kind == "gps":
            return [self.table["time"].min(), self.table["time"].max()]
        ends = self.table["start_s"] + self.table["duration_s"]
        return list(to_instants(pd.Series([self.table["start_s"].min(), ends.max()])))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        facts = {field.name: getattr(self, field.name) for field in fields(self)}
        for name in _FRAMES:
            facts.pop(name).to_parquet(folder / f"{name}.parquet")
        (folder / "dataset.json").write_text(json.dumps({"format": FORMAT_VERSION, **facts}))

    @classmethod
    def load(cls, folder: Path) -> "Dataset":
        facts = json.loads((folder / "dataset.json").read_text())
        if (version := facts.pop("format")) != FORMAT_VERSION:
            raise ValueError(f"Dataset format {version} needs a newer Ethostate.")
        frames = {name: pd.read_parquet(folder / f"{name}.parquet") for name in _FRAMES}
        frames["covariates"] = frames["covariates"].reindex(frames["table"].index)
        return cls(**facts, **frames)
