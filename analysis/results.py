"""Named tidy tables, a summary and the posterior; and their forms on disk."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    import xarray

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Result:
    """Pages, the API and exports all read these tables; none recomputes a statistic."""

    summary: dict[str, Any]
    tables: dict[str, pd.DataFrame]
    posterior: "xarray.DataTree"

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

    def _write_summary_and_posterior(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        summary = {"format": FORMAT_VERSION, **self.summary}
        (folder / "summary.json").write_text(json.dumps(summary, indent=2, allow_nan=False))
        self.posterior.to_netcdf(folder / "posterior.nc", engine="h5netcdf")


def to_csv(table: pd.DataFrame) -> str:
    """CSV in which no text can act as a spreadsheet's formula, and times are ISO 8601."""
    safe = table.copy()
    for name, column in table.items():
        if pd.api.types.is_datetime64_any_dtype(column):
            safe[name] = column.map(pd.Timestamp.isoformat)
        elif not pd.api.types.is_numeric_dtype(column):
            text = column.astype(str)
            dangerous = text.str.match(r"[-=+@\t\r]") & ~text.str.fullmatch(r"[-+]?\d*\.?\d+")
            safe[name] = text.mask(dangerous, "'" + text)
    return str(safe.to_csv(index=False, float_format="%.10g", lineterminator="\r\n"))


def to_records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as JSON values: null for what is missing, and times in ISO 8601."""
    return list(json.loads(table.to_json(orient="records", date_format="iso", double_precision=12)))
