"""Named tidy tables, a summary and the posterior; and their forms on disk."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute

if TYPE_CHECKING:
    import xarray

FORMAT_VERSION = 1
MODEL_FILE = "model.json"
PLACE_TABLES = ("track", "fixes", "relief")


@dataclass(frozen=True)
class Result:
    """Pages, the API and exports all read these tables; none recomputes a statistic."""

    summary: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    posterior: "xarray.DataTree | None"
    # The hidden-state model that gave the states, if any did, for use on other tracks.
    model: dict[str, Any] | None = None

    def without_places(self) -> "Result":
        """With nothing that says where the animals were."""
        tables = {name: it for name, it in self.tables.items() if name not in PLACE_TABLES}
        return replace(self, summary=self.summary | {"area": None}, tables=tables)

    def save(self, folder: Path) -> None:
        """For programs: tables as Parquet."""
        self._write_summary_and_posterior(folder)
        for name, table in self.tables.items():
            table.to_parquet(folder / f"{name}.parquet", index=False)

    def export(self, folder: Path) -> None:
        """For people: tables as CSV."""
        self._write_summary_and_posterior(folder)
        for name, table in self.tables.items():
            (folder / f"{name}.csv").write_bytes(to_csv(table).encode())
        if "longitude" in self.tables.get("fixes", ()):
            write_geopackage(self.tables["fixes"], folder / "fixes.gpkg")

    def _write_summary_and_posterior(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        summary = {"format": FORMAT_VERSION, **self.summary}
        (folder / "summary.json").write_text(json.dumps(summary, indent=2, allow_nan=False))
        if self.posterior is not None:
            self.posterior.to_netcdf(folder / "posterior.nc", engine="h5netcdf")
        if self.model:
            (folder / MODEL_FILE).write_text(json.dumps(self.model))


@dataclass(frozen=True)
class Contents:
    """A result's summary and its tables by name, whether stored or in memory."""

    summary: dict[str, Any]
    table: Callable[[str], pd.DataFrame]
    names: Collection[str]

    @classmethod
    def of(cls, result: Result) -> Self:
        names = [name for name, it in result.tables.items() if len(it)]
        return cls(result.summary, result.tables.__getitem__, names)

    def has(self, name: str) -> bool:
        return name in self.names


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which no text can act as a spreadsheet's formula, and times are ISO 8601."""
    columns = []
    for _, column in table.items():
        if pd.api.types.is_datetime64_any_dtype(column):
            whole = (column.dropna().dt.microsecond == 0).all()
            times = column.dt.tz_localize(None).to_numpy(
                "datetime64[s]" if whole else "datetime64[us]"
            )
            text = pd.Series(np.datetime_as_string(times), dtype=str) + "+00:00"
            columns.append(text.where(column.notna().to_numpy()))
        elif column.dtype.kind in "iuf":
            # Arrow writes numbers several times as fast as pandas.
            columns.append(pd.Series(pyarrow.array(column).cast("string"), dtype=str))
        else:
            columns.append(_guarded(column.reset_index(drop=True).astype(str)))
    header = ",".join(_guarded(pd.Series(table.columns, dtype=str)))
    cells = [pyarrow.array(column.fillna(""), pyarrow.large_string()) for column in columns]
    lines = pyarrow.compute.binary_join_element_wise(
        *cells, pyarrow.scalar(",", pyarrow.large_string())
    )
    return "\r\n".join([header, *lines.to_pylist(), ""])


def _guarded(text: pd.Series) -> pd.Series:
    dangerous = text.str.match(r"[-=+@\t\r]") & ~text.str.fullmatch(
        r"[-+]?\d*\.?\d+([eE][-+]?\d+)?"
    )
    text = text.mask(dangerous, "'" + text)
    return text.mask(text.str.contains('[,;"\r\n\t]'), '"' + text.str.replace('"', '""') + '"')


def write_geopackage(fixes: pd.DataFrame, path: Path) -> None:
    """The fixes that have a place, as points."""
    import geopandas  # Slow to import.

    placed = fixes[fixes["longitude"].notna()]
    # These names are taken in a GeoPackage, and it cannot tell names apart by their case.
    names = pd.Series(["fid", "geom", "geometry", *placed.columns])
    number = names.groupby(names.str.lower()).cumcount()
    placed = placed.set_axis((names + ("_" + number.astype(str)).where(number > 0, ""))[3:], axis=1)
    points = geopandas.points_from_xy(placed["longitude"], placed["latitude"], crs=4326)
    path.unlink(missing_ok=True)
    geopandas.GeoDataFrame(placed, geometry=points).to_file(
        path, driver="GPKG", layer="fixes", use_arrow=True
    )


def to_records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as JSON values: null for what is missing, and times in ISO 8601."""
    return list(json.loads(table.to_json(orient="records", date_format="iso", double_precision=12)))
