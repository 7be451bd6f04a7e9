"""One file's bytes to a grid of text cells, with no meaning attached."""

import csv
import gzip
import io
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import charset_normalizer
import clevercsv
import pandas as pd
import python_calamine

from tracks.errors import InputError, quoted

MAX_BYTES = 1_000_000_000
_SAMPLE_LINES = 60


@dataclass(frozen=True)
class SourceFile:
    name: str
    data: bytes


def check_sizes(files: Sequence[tuple[str, int]]) -> None:
    """Refuse what can be refused from the files' names and sizes alone."""
    if not files:
        raise InputError("No file was given. Choose at least one.")
    if repeated := [
        name for name, count in Counter(name for name, _ in files).items() if count > 1
    ]:
        raise InputError(f"Two files are called {quoted(repeated)}. Rename one or leave it out.")
    if empty := [name for name, size in files if size == 0]:
        raise InputError(f"{empty[0]} is empty. Export the data again and check the file's size.")
    if sum(size for _, size in files) > MAX_BYTES:
        raise InputError("The data are larger than 1 GB. Split them by animal or by year.")


def read_grid(file: SourceFile) -> pd.DataFrame:
    """Every cell as stripped text, indexed by the row's number as a spreadsheet shows it."""
    data = _unpacked(file)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        grid = _read_workbook(file.name, data)
    else:
        grid = _read_delimited(file.name, data)
    grid.index += 1
    return grid.fillna("").apply(lambda column: column.str.strip())


def _unpacked(file: SourceFile) -> bytes:
    data = file.data
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{file.name} is a damaged gzip file. Pack it again.") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"{file.name} holds more than 1 GB. Split it by animal or by year.")
    return data


def _read_workbook(name: str, data: bytes) -> pd.DataFrame:
    try:
        sheets = pd.read_excel(
            io.BytesIO(data), None, engine="calamine", header=None, dtype=str, na_filter=False
        )
    except python_calamine.CalamineError as error:
        raise InputError(
            f"{name} is an archive or a damaged workbook. Unpack it, or save it as CSV."
        ) from error
    filled = {title: sheet for title, sheet in sheets.items() if not sheet.empty}
    if len(filled) != 1:
        raise InputError(
            f"{name} has {len(filled)} sheets with data. Save the one to analyse as its own file."
        )
    return filled.popitem()[1]


def _read_delimited(name: str, data: bytes) -> pd.DataFrame:
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{name} is not a table of text. Export it as CSV (UTF-8).")
    text = io.StringIO(str(match), newline=None)
    if not text.getvalue().strip():
        raise InputError(f"{name} is empty. Export the data again and check the file's size.")

    lines = [text.readline() for _ in range(_SAMPLE_LINES)]
    text.seek(0)
    try:
        dialect = clevercsv.Sniffer().sniff("".join(lines), delimiters=",;\t|")
        delimiter = (dialect and dialect.delimiter) or ","
        width = max(len(row) for row in csv.reader(lines, delimiter=delimiter))
        return pd.read_csv(
            text,
            sep=delimiter,
            names=range(max(width, 1)),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except (pd.errors.ParserError, csv.Error, clevercsv.Error) as error:
        detail = str(error).split("error: ")[-1].strip()
        raise InputError(
            f"{name} is not a regular table ({detail}). Look there for a stray quote or separator."
        ) from error
