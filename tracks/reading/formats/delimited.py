"""Delimited text to a grid."""

import contextlib
import csv
import io
import itertools
import math
import re

import charset_normalizer
import clevercsv
import pandas as pd
import pyarrow
import pyarrow.compute

from tracks.errors import InputError
from tracks.reading.formats.grids import FrameGrid, Grid, ListGrid, trimmed
from tracks.reading.limits import check_rows, check_shape

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_DELIMITERS = ",;\t|"
_NO_DELIMITER = re.compile(f"[^{_DELIMITERS}]+")
_SAMPLE_LINES, _SNIFFED_CHARACTERS = 250, 12_000
# pandas holds a chunk as Python objects before packing it, which takes several times the room.
_CHUNK_CELLS = 1_000_000
_SMALL_BYTES = 500_000
# A frame is as wide as its widest row, so files with uneven rows are held as lists up to this size.
_UNEVEN_BYTES = 50_000_000
_LONGEST_ROW_BYTES = 4_000_000


class DelimitedReader:
    """Finding the delimiter takes longer than reading a small file, so files alike share it."""

    def __init__(self) -> None:
        self._sniffed: dict[tuple[str, ...], str] = {}

    def read(self, name: str, data: bytes) -> tuple[Grid, str]:
        """The grid, and what separates its cells."""
        if len(data) > _SMALL_BYTES:
            check_rows(_count_lines(data) - _SAMPLE_LINES)
            _check_row_lengths(name, data)
        text = io.TextIOWrapper(io.BytesIO(data), _encoding(name, data))
        try:
            sample = list(itertools.islice(text, _SAMPLE_LINES))
            if not "".join(sample).strip("\ufeff \t\n"):
                return ListGrid.of([]), ""
            sample[0] = sample[0].removeprefix("\ufeff")
            delimiter = self._delimiter(sample)
            if len(data) <= _SMALL_BYTES or _is_uneven(sample, delimiter, data):
                # pandas makes sense of more misplaced quotes, and says where the others are.
                with contextlib.suppress(csv.Error):
                    return _read_lists(sample + text.readlines(), delimiter), delimiter
            # One to spare, for a later row that ends in a separator.
            width = max(_widths(sample, delimiter)) + 1
            check_shape(name, _count_lines(data), width)
            text.seek(0)
            return _read_frame(text, delimiter, width), delimiter
        except (pd.errors.ParserError, csv.Error, clevercsv.Error, UnicodeError) as error:
            detail = str(error).split("error: ")[-1].strip()
            raise InputError(
                f"{name} is not a regular table ({detail}). "
                "Look there for a stray quote or separator."
            ) from error

    def _delimiter(self, lines: list[str]) -> str:
        sample = "".join(lines)
        if len(sample) >= _SNIFFED_CHARACTERS:
            ends = itertools.accumulate(map(len, lines))
            count = max(sum(end < _SNIFFED_CHARACTERS for end in ends), 4)
            sample = "".join(line[:_SNIFFED_CHARACTERS] for line in lines[:count])
        delimiters = [each for each in _DELIMITERS if each in sample]
        if not delimiters:
            # Spaces separate only if every line has them; otherwise they belong to one column.
            return " " if all(" " in line.strip() for line in lines if line.strip()) else ","
        if len(delimiters) == 1:
            return delimiters[0]
        shape = (*delimiters, *(_NO_DELIMITER.sub("", lines[at]) for at in (0, -1)))
        if shape not in self._sniffed:
            dialect = clevercsv.Sniffer().sniff(sample, delimiters=delimiters)
            commonest = max(delimiters, key=sample.count)
            self._sniffed[shape] = (dialect and dialect.delimiter) or commonest
        return self._sniffed[shape]


def _encoding(name: str, data: bytes) -> str:
    if _is_utf_8(data):
        encoding = "utf_8"
    else:
        # The library's own ranking goes by language.
        matches = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
        encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default="")
    if not encoding or (encoding != "utf_16" and b"\0" in data):
        raise InputError(f"{name} is not a table of text. Export it as CSV (UTF-8).")
    return encoding


def _is_utf_8(data: bytes) -> bool:
    """Most files are, and this says so in a hundredth of the library's time."""
    try:
        return data.isascii() or bool(data.decode())
    except UnicodeDecodeError:
        return False


def _count_lines(data: bytes) -> int:
    return max(data.count(b"\n"), data.count(b"\r"))


def _check_row_lengths(name: str, data: bytes) -> None:
    for end in range(_LONGEST_ROW_BYTES, len(data), _LONGEST_ROW_BYTES):
        if all(data.find(mark, end - _LONGEST_ROW_BYTES, end) < 0 for mark in (b"\n", b"\r")):
            raise InputError(
                f"{name} has a row of over {_LONGEST_ROW_BYTES / 1e6:g} MB, and so is not a table "
                "of text. Export it as CSV (UTF-8)."
            )


def _widths(lines: list[str], delimiter: str) -> list[int]:
    return list(map(len, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)))


def _is_uneven(sample: list[str], delimiter: str, data: bytes) -> bool:
    """Whether some rows are far wider than most need to be, in a file that lists can hold."""
    if len(data) > _UNEVEN_BYTES:
        return False
    rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
    filled = sorted(len(trimmed(list(map(str.strip, row)))) for row in rows)
    ample = 2 * filled[len(filled) // 2] + 50
    return max(_widths(sample, delimiter)) > ample or delimiter.encode() * ample in data


def _read_lists(lines: list[str], delimiter: str) -> ListGrid:
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    if _is_tidy("".join(lines), delimiter):
        return ListGrid.of(rows)
    return ListGrid.of(list(map(str.strip, row)) for row in rows)


def _is_tidy(text: str, delimiter: str) -> bool:
    """Whether surely no cell ends in a space, which is quicker to see than to strip them all."""
    signs = ('"', f" {delimiter}", " \n", *"\t\v\f".replace(delimiter, ""))
    return text.isascii() and not text.endswith(" ") and not any(map(text.__contains__, signs))


def _read_frame(text: io.TextIOWrapper, delimiter: str, width: int) -> FrameGrid:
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
    return FrameGrid.of(pd.concat(map(_tidy, chunks)))


def _tidy(grid: pd.DataFrame) -> pd.DataFrame:
    cells = {
        position: pd.array(pyarrow.compute.utf8_trim_whitespace(_to_arrow(column)), dtype="str")
        for position, column in grid.items()
    }
    return pd.DataFrame(cells, grid.index + 1)


def _to_arrow(column: pd.Series) -> pyarrow.Array:
    """Directly, which takes half as long as through pandas."""
    return pyarrow.array(column.to_numpy(), pyarrow.large_string(), from_pandas=True).fill_null("")
