"""A tidy table with an account of every row, and its form on disk."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import IO, Any

import pandas as pd

from tracks.columns.settling import with_column_kinds
from tracks.ethograms.upgrading import with_uncoded_state
from tracks.gps.geodesy import PLANAR
from tracks.reading.limits import check_shape
from tracks.reading.names import Kind
from tracks.reading.rows import Rows

FORMAT_VERSION = 2
_BY_ROW = ("table", "covariates", "origin")
_FRAMES = (*_BY_ROW, "dropped_rows", "relief")
STORED_FILES = ("dataset.json", *(f"{name}.parquet" for name in _FRAMES))


@dataclass(frozen=True)
class Dataset:
    """What was read from one or more files.

    Attributes
    ----------
    table
        For GPS, a row for each fix, in order of animal, track and time: `animal`, `track`,
        `time` (UTC), `longitude`, `latitude`, `altitude_m`, `vertical_error_m`, `terrain` and
        `ground_m` (NaN where unknown). With an elevation model, heights are above sea level.
        In the `planar` layout, the longitude holds x and the latitude y.
        For ethograms, a row for each bout, in order of observation, channel and time: `animal`,
        `observation`, `channel`, `kind` (`state`, `out_of_sight`, `uncoded`, `point` or `scan`),
        `behaviour`, `start_s`, `duration_s`, `next` (missing where no transition was seen) and
        `start_known`. Uncoded time in which the animal was watched is the state `(uncoded)`; the
        kind `uncoded` is for gaps that are no state.
    covariates, origin
        Row for row with `table`: the files' other columns as text, and the `file` and `row`.
    on_clock
        Whether times are real dates. If so, an ethogram's `start_s` counts from 1970 in UTC.
    dropped, dropped_rows
        How many of the files' `rows` were left out by each reason, and those rows.
    options
        The choices that it was read with.
    checksums
        Each file's SHA-256, by name.
    relief, area
        Small grids of elevations to draw, and a polygon as well-known text, if they were given.
    doubles
        Where several raters' scorings are kept: a rater and her observation, then another's of it.
    column_kinds
        For each covariate: `identifier`, `category`, `quantity`, `time` or `place`.
    """

    kind: Kind
    layout: str
    table: pd.DataFrame
    covariates: pd.DataFrame
    origin: pd.DataFrame
    on_clock: bool
    roles: dict[str, str]
    rows: int
    dropped: dict[str, int]
    assumptions: list[str]
    options: dict[str, Any]
    dropped_rows: pd.DataFrame = field(default_factory=pd.DataFrame)
    checksums: dict[str, str] = field(default_factory=dict)
    height_datum: str | None = None
    relief: pd.DataFrame = field(default_factory=pd.DataFrame)
    area: str | None = None
    doubles: list[list[str]] = field(default_factory=list)
    column_kinds: dict[str, str] = field(default_factory=dict)

    @property
    def timezone(self) -> str:
        return str(self.options.get("timezone", "UTC"))

    @property
    def fixed_step_s(self) -> float | None:
        """Fixes that came with no times are a second apart."""
        return None if "time" in self.roles else 1.0

    def with_own_axes(self, table: pd.DataFrame) -> pd.DataFrame:
        """For people, a plane's coordinates are called x and y."""
        names = {
            f"{end}{old}": end + new
            for end in ("", "end_")
            for old, new in [("longitude", "x"), ("latitude", "y")]
        }
        return table.rename(columns=names) if self.layout == PLANAR else table

    def outline(self) -> dict[str, Any]:
        """Enough to tell whether an analysis applies."""
        names = {
            "columns": self.roles,
            "covariates": list(self.covariates.columns),
            "column_kinds": self.column_kinds,
        }
        has_ground = self.kind == "gps" and bool(self.table["ground_m"].notna().any())
        facts = {"has_ground": has_ground, "on_clock": self.on_clock}
        return {"kind": self.kind, "layout": self.layout, **facts, **names}

    def where(self, wanted: pd.Series) -> "Dataset":
        frames = {name: getattr(self, name)[wanted].reset_index(drop=True) for name in _BY_ROW}
        return replace(self, **frames)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        facts = {each.name: getattr(self, each.name) for each in fields(self)}
        for name in _FRAMES:
            facts.pop(name).to_parquet(folder / f"{name}.parquet")
        (folder / "dataset.json").write_text(json.dumps({"format": FORMAT_VERSION, **facts}))

    @classmethod
    def load(cls, opener: Callable[[str], IO[bytes]]) -> "Dataset":
        """`opener` opens each of the `STORED_FILES` by its name."""
        with opener("dataset.json") as stream:
            facts = json.load(stream)
        if (version := facts.pop("format")) not in range(1, FORMAT_VERSION + 1):
            raise ValueError(f"Dataset format {version} needs a newer Ethostate.")
        frames = {}
        for name in _FRAMES:
            with opener(f"{name}.parquet") as stream:
                frames[name] = pd.read_parquet(stream)
        frames["covariates"] = frames["covariates"].reindex(frames["table"].index)
        dataset = cls(**facts, **frames)
        if version == FORMAT_VERSION:
            return dataset
        # Format 1 has no kinds of columns, and its gaps are no state.
        if dataset.kind == "ethogram":
            dataset = with_uncoded_state(dataset)
        return with_column_kinds(dataset)


def assemble(rows: Rows, table: pd.DataFrame, measured: Collection[str], **facts: Any) -> Dataset:
    """Close the account. `table` is indexed by the rows that its covariates come from."""
    if len(table) > 2 * len(rows.origin):
        check_shape("The table of bouts", len(table), len(set(rows.columns) - set(measured)))
    dropped_rows = rows.dropped_rows()
    return Dataset(
        table=table.reset_index(drop=True),
        origin=rows.origin[["file", "row"]].take(table.index).reset_index(drop=True),
        covariates=rows.covariates(measured, table.index),
        roles=rows.roles,
        rows=len(rows.origin),
        dropped=rows.dropped(),
        dropped_rows=dropped_rows,
        assumptions=rows.assumptions,
        options=rows.options.model_dump(mode="json", exclude_defaults=True),
        **facts,
    )
