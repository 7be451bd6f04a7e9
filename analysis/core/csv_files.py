"""CSV in which no text can act as a spreadsheet's formula, and times are ISO 8601."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow
import pyarrow.compute

from analysis.core.tables import Table

PIECE_ROWS = 10_000
_TEXT = pyarrow.large_string()
_COMMA, _UTC, _NOTHING = (pyarrow.scalar(text, _TEXT) for text in (",", "+00:00", ""))
_FORMULA, _NEEDS_QUOTES = r"^[-=+@\t\r]", r'[,;"\r\n\t]'
_SPECIAL = f"{_FORMULA}|{_NEEDS_QUOTES}"


def to_csv(table: pd.DataFrame) -> str:
    """The whole table as one text, for when it is small enough to hold in memory."""
    return "".join(csv_of(table))


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Writes the table in UTF-8, a piece at a time."""
    with path.open("wb") as stream:
        stream.writelines(text.encode() for text in csv_of(table))


def read_csv(path: Path | IO[bytes], declared: Table) -> pd.DataFrame:
    """What `write_csv` wrote, with the declared types. Columns that are not declared are text."""
    cells = pd.read_csv(path, dtype=str, header=None, keep_default_na=False, na_values=[""])
    cells = cells.apply(lambda text: text.str.replace(r"^'([-=+@\t\r])", r"\1", regex=True))
    table = cells.iloc[1:].set_axis(list(cells.iloc[0]), axis=1).reset_index(drop=True)
    for name, text in table.items():
        column = declared.column(name)
        # One of the user's columns may begin as the columns of states do.
        kind = column.type if column and column.prefix is None else "text"
        if kind == "time":
            table[name] = pd.to_datetime(text, utc=True, format="ISO8601")
        elif kind == "flag":
            table[name] = text == "True"
        elif kind == "number" or (column and column.type == "number" and _are_shares(text)):
            is_whole = text.str.fullmatch(r"-?\d{1,15}").all() and text.notna().all()
            table[name] = text.astype(int if is_whole else float)
        elif not (column and column.states == "cell"):
            table[name] = text.fillna("")
    return table


def _are_shares(text: pd.Series) -> bool:
    return bool(text.dropna().str.fullmatch(r"[01]|0\.\d+|\d(\.\d+)?e-\d+").all())


def csv_of(table: pd.DataFrame) -> Iterator[str]:
    """A few thousand lines at a time."""
    pieces = (table.iloc[at : at + PIECE_ROWS] for at in range(0, len(table), PIECE_ROWS))
    return csv_of_pieces(list(table.columns), pieces, subsecond_columns(table))


def subsecond_columns(table: pd.DataFrame) -> set[str]:
    """The columns of times in which any has a fraction of a second."""
    times = table.select_dtypes(["datetime", "datetimetz"])
    return {name for name, column in times.items() if column.dt.microsecond.any()}


def csv_of_pieces(
    columns: list[str], pieces: Iterable[pd.DataFrame], subsecond: Collection[str]
) -> Iterator[str]:
    """The `subsecond` columns' times have microseconds in every row, so that each has one form."""
    yield ",".join(_guarded(pd.Series(columns, dtype=str))) + "\r\n"
    for piece in pieces:
        cells = [_text(column, name in subsecond).fill_null("") for name, column in piece.items()]
        lines = pyarrow.compute.binary_join_element_wise(*cells, _COMMA)
        yield "\r\n".join([*lines.to_pylist(), ""])


def _text(column: pd.Series, subsecond: bool) -> pyarrow.Array:
    """Arrow writes numbers and times several times as fast as pandas."""
    if pd.api.types.is_datetime64_any_dtype(column):
        unit = "datetime64[us]" if subsecond else "datetime64[s]"
        spaced = pyarrow.array(column.dt.tz_localize(None).to_numpy(unit), from_pandas=True)
        text = pyarrow.compute.replace_substring(spaced.cast(_TEXT), " ", "T")
        return pyarrow.compute.binary_join_element_wise(text, _UTC, _NOTHING)
    if column.dtype.kind in "iuf":
        return pyarrow.array(column).cast(_TEXT)
    text = pyarrow.array(column.astype(str), _TEXT)
    is_special = pyarrow.compute.match_substring_regex(text.unique(), _SPECIAL)
    if pyarrow.compute.any(is_special).as_py():
        return pyarrow.array(_guarded(pd.Series(text, dtype=str)), _TEXT)
    return text


def _guarded(text: pd.Series) -> pd.Series:
    dangerous = text.str.contains(_FORMULA)
    if dangerous.any():
        dangerous &= ~text.str.fullmatch(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?")
        text = text.mask(dangerous, "'" + text)
    if (quoted := text.str.contains(_NEEDS_QUOTES)).any():
        text = text.mask(quoted, '"' + text.str.replace('"', '""') + '"')
    return text
