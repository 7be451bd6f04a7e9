"""Tables that are read a piece at a time, so that no download needs memory for a whole one."""

import abc
import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.parquet
from django.core.files.storage import default_storage
from pydantic import JsonValue

from analysis.core.csv_files import PIECE_ROWS, subsecond_columns

_PIECE_CELLS = 100_000
# For each column, the values that a row may have there, as text.
Wanted = Mapping[str, Sequence[str]]


class Layout(TypedDict):
    """What the database knows of a result's table. `types` are pandas' names for them."""

    columns: list[str]
    types: list[str]
    rows: int
    in_file: bool


class StoredTable(abc.ABC):
    """`empty` has its columns and their types."""

    empty: pd.DataFrame
    rows: int

    @abc.abstractmethod
    def pieces(self, columns: list[str] | None = None, first: int = 0) -> Iterator[pd.DataFrame]:
        """From the piece that holds row `first`, indexed by the rows' positions in the table."""

    @abc.abstractmethod
    def whole(self) -> pd.DataFrame: ...

    def subsecond_columns(self) -> set[str]:
        times = list(self.empty.select_dtypes(["datetime", "datetimetz"]))
        return set().union(*map(subsecond_columns, self.pieces(times) if times else []))

    def positions(self, wanted: Wanted) -> Sequence[int]:
        """Of the rows that are wanted, in order."""
        if not wanted:
            return range(self.rows)
        found = [keep_wanted(piece, wanted).index for piece in self.pieces(list(wanted))]
        return np.concatenate(found).tolist() if found else []

    def take(self, positions: Sequence[int]) -> pd.DataFrame:
        parts = []
        for piece in self.pieces(first=positions[0]) if len(positions) else []:
            parts.append(piece[piece.index.isin(positions)])
            if piece.index[-1] >= positions[-1]:
                break
        return pd.concat(parts) if parts else self.empty


def keep_wanted(rows: pd.DataFrame, wanted: Wanted) -> pd.DataFrame:
    for column, values in wanted.items():
        rows = rows[rows[column].astype(str).isin(values)]
    return rows


class ParquetTable(StoredTable):
    def __init__(self, stored_name: str) -> None:
        self._path = default_storage.path(stored_name)
        with pyarrow.parquet.ParquetFile(self._path) as file:
            self.empty = file.schema_arrow.empty_table().to_pandas()
            self.rows = file.metadata.num_rows

    def pieces(self, columns: list[str] | None = None, first: int = 0) -> Iterator[pd.DataFrame]:
        # Without a buffer, or with reading ahead, a whole group of rows would be held.
        with pyarrow.parquet.ParquetFile(self._path, buffer_size=2**16, pre_buffer=False) as file:
            end, rows = 0, max(_PIECE_CELLS // len(columns or self.empty.columns), 1)
            for group in range(file.num_row_groups):
                if end + (size := file.metadata.row_group(group).num_rows) <= first:
                    end += size
                    continue
                for batch in file.iter_batches(rows, [group], columns, use_threads=False):
                    start, end = end, end + batch.num_rows
                    if end > first:
                        yield batch.to_pandas(use_threads=False).set_axis(range(start, end))

    def whole(self) -> pd.DataFrame:
        return pd.read_parquet(self._path)


class RowsTable(StoredTable):
    """From a queryset of rows in the database, each with its `position` and `values`."""

    def __init__(self, queryset: Any, layout: Layout) -> None:
        self._queryset, self._layout = queryset, layout
        self.rows = layout["rows"]

    @functools.cached_property
    def empty(self) -> pd.DataFrame:
        return from_records([], self._layout)

    def pieces(self, columns: list[str] | None = None, first: int = 0) -> Iterator[pd.DataFrame]:
        for start in range(first, self.rows, PIECE_ROWS):
            rows = self._queryset.filter(position__gte=start, position__lt=start + PIECE_ROWS)
            piece = from_records(list(rows.values_list("values", flat=True)), self._layout)
            yield piece.set_axis(range(start, min(start + PIECE_ROWS, self.rows)))[
                columns or list(piece)
            ]

    def whole(self) -> pd.DataFrame:
        return from_records(list(self._queryset.values_list("values", flat=True)), self._layout)


def from_records(records: list[dict[str, JsonValue]], layout: Layout) -> pd.DataFrame:
    types = zip(layout["columns"], layout["types"], strict=True)
    columns = {name: pd.Series([it[name] for it in records], dtype=kind) for name, kind in types}
    return pd.DataFrame(columns, copy=False)
