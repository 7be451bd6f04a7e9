"""The chain from files to a dataset."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from tracks.dataset import Dataset
from tracks.errors import InputError
from tracks.ethograms.bouts import read_bouts
from tracks.gps.fixes import read_fixes
from tracks.options import ReadOptions
from tracks.reading.files import MAX_BYTES, SourceFile
from tracks.reading.roles import Kind, assign_roles, guess_kind
from tracks.reading.rows import Rows
from tracks.reading.table import read_table

_PREVIEW_ROWS = 6


@dataclass(frozen=True)
class Layout:
    """The files as text, with each column's role: what a person checks before going on."""

    table: pd.DataFrame
    kind: Kind
    roles: dict[str, str]
    options: ReadOptions
    checksums: dict[str, str]

    def preview(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "roles": self.roles,
            "columns": list(self.table.columns),
            "rows": self.table.head(_PREVIEW_ROWS).to_numpy().tolist(),
        }

    def to_dataset(self) -> Dataset:
        rows = Rows(self.table, self.roles, self.options)
        table, covariates, on_clock = (read_fixes if self.kind == "gps" else read_bouts)(rows)
        return Dataset(
            kind=self.kind,
            table=table.reset_index(drop=True),
            covariates=covariates.reindex(table.index).reset_index(drop=True),
            on_clock=on_clock,
            roles=rows.roles,
            rows=len(self.table),
            dropped=rows.dropped,
            assumptions=rows.assumptions,
            checksums=self.checksums,
        )


def find_layout(files: Sequence[SourceFile], options: ReadOptions) -> Layout:
    table = read_table(files, options.columns.values())
    columns = list(table.columns)
    kind = options.kind or guess_kind(columns, options.columns)
    checksums = {file.name: hashlib.sha256(file.data).hexdigest() for file in files}
    return Layout(table, kind, assign_roles(columns, kind, options.columns), options, checksums)


def read(*paths: str | Path, options: ReadOptions | None = None) -> Dataset:
    """Read GPS tracks or an ethogram. Raises `InputError` with the cause and the remedy."""
    return find_layout([_open(Path(path)) for path in paths], options or ReadOptions()).to_dataset()


def _open(path: Path) -> SourceFile:
    try:
        with path.open("rb") as stream:
            return SourceFile(path.name, stream.read(MAX_BYTES + 1))
    except OSError as error:
        raise InputError(f"{path} cannot be opened ({error.strerror}). Check the path.") from error
