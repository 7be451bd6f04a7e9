"""Bytes to grids of text cells, with no meaning attached.

A grid is indexed by each row's number as a spreadsheet shows it.
"""

import csv
import io
import itertools
import math

import charset_normalizer
import clevercsv
import pandas as pd
import pyarrow
import pyarrow.compute
import python_calamine

from tracks.errors import InputError

MAX_ROWS = 10_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_MAX_COLUMNS = 2000
_MAX_CELLS = 400_000_000
_SAMPLE_LINES, _SNIFFED_CHARACTERS = 250, 12_000
# pandas holds a chunk as Python objects before packing it, which takes several times the room.
_CHUNK_CELLS = 1_000_000


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(
            f"The data have more rows than the limit of {MAX_ROWS:,}. "
            "Split them by animal or by year."
        )


def read_workbook(name: str, data: bytes) -> dict[str, pd.DataFrame]:
    """The sheets that hold anything, by title."""
    try:
        sheets = pd.read_excel(
            io.BytesIO(data), None, engine="calamine", header=None, dtype=str, na_filter=False
        )
    except (python_calamine.CalamineError, OverflowError) as error:
        raise InputError(f"{name} is no workbook, or a damaged one. Save it as CSV.") from error
    grids = {title: _tidy(sheet) for title, sheet in sheets.items() if not sheet.empty}
    return grids or {"": pd.DataFrame()}


def read_delimited(name: str, data: bytes) -> tuple[pd.DataFrame, str]:
    """The grid, and what separates its cells."""
    # The library's own ranking goes by language, and can put cp1252 before valid UTF-8.
    matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or (match.encoding != "utf_16" and b"\0" in data):
        raise InputError(f"{name} is not a table of text. Export it as CSV (UTF-8).")
    lines = max(data.count(b"\n"), data.count(b"\r"))
    check_rows(lines - _SAMPLE_LINES)
    text = io.TextIOWrapper(io.BytesIO(data), match.encoding)
    try:
        sample = list(itertools.islice(text, _SAMPLE_LINES))
        if not "".join(sample).strip("\ufeff \t\n"):
            return pd.DataFrame(), ""
        delimiter = _delimiter(sample)
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=delimiter != "\t")
        # One to spare, for a later row that ends in a separator.
        width = max(map(len, rows)) + 1
        if width > _MAX_COLUMNS or width * lines > _MAX_CELLS:
            raise InputError(
                f"{name} is past the limit of {_MAX_COLUMNS:,} columns or {_MAX_CELLS:,} cells. "
                "Leave out the columns that are not needed."
            )
        text.seek(0)
        chunks = pd.read_csv(
            text,
            sep=delimiter,
            names=range(width),
            dtype=object,
            na_filter=False,
            low_memory=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            chunksize=max(_CHUNK_CELLS // width, _SAMPLE_LINES),
        )
        return pd.concat(map(_tidy, chunks)), delimiter
    except (pd.errors.ParserError, csv.Error, clevercsv.Error, UnicodeError) as error:
        detail = str(error).split("error: ")[-1].strip()
        raise InputError(
            f"{name} is not a regular table ({detail}). Look there for a stray quote or separator."
        ) from error


def _delimiter(lines: list[str]) -> str:
    ends = itertools.accumulate(map(len, lines))
    count = max(sum(end < _SNIFFED_CHARACTERS for end in ends), 4)
    sample = "".join(lines[:count])
    delimiters = [each for each in ",;\t|" if each in sample]
    if not delimiters:
        # Spaces separate only if every line has them; otherwise they belong to one column's text.
        return " " if all(" " in line.strip() for line in lines if line.strip()) else ","
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=delimiters)
    return (dialect and dialect.delimiter) or max(delimiters, key=sample.count)


def _tidy(grid: pd.DataFrame) -> pd.DataFrame:
    cells = {
        position: pd.array(pyarrow.compute.utf8_trim_whitespace(_to_arrow(column)), dtype="str")
        for position, column in grid.items()
    }
    return pd.DataFrame(cells, grid.index + 1)


def _to_arrow(column: pd.Series) -> pyarrow.Array:
    """Directly, which takes half as long as through pandas."""
    return pyarrow.array(column.to_numpy(), pyarrow.large_string(), from_pandas=True).fill_null("")
