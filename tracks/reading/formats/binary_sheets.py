"""How far the cells of xls and xlsb sheets reach. These formats are not packed, only checked."""

import re
import struct
from collections.abc import Iterator

from tracks.errors import InputError

# A whole xls sheet, which calamine holds in half a gigabyte.
_MOST_EMPTY_PLACES = 65_536 * 256
_XLS_SHEET = re.compile(rb"\x09\x08[\x08\x10]\x00\x00[\x05\x06]\x10\x00")
# The records of a shared text, two kinds of number and a truth value begin with a row and a column.
_XLS_CELL = re.compile(rb"(?s)(?:\xfd\x00\x0a|\x03\x02\x0e|\x7e\x02\x0a|\x05\x02\x08)\x00(...\x00)")
_XLSB_ROW, _XLSB_VALUES = 0, range(2, 12)


def check_xls(name: str, data: bytes) -> None:
    """All of its sheets are held at once."""
    places = sum(
        _places(struct.unpack("<HH", cell[1]) for cell in _XLS_CELL.finditer(sheet))
        for sheet in _XLS_SHEET.split(data)[1:]
    )
    _check_places(name, places, len(data))


def check_xlsb(name: str, sheet: bytes) -> None:
    """Refuses a sheet whose cells span far more places than its size in bytes accounts for."""
    _check_places(name, _places(_xlsb_cells(sheet)), len(sheet))


def _xlsb_cells(sheet: bytes) -> Iterator[tuple[int, int]]:
    at = row = 0
    while at < len(sheet):
        kind, at = _varying_integer(sheet, at)
        length, at = _varying_integer(sheet, at)
        number = int.from_bytes(sheet[at : at + 4], "little")
        if kind == _XLSB_ROW:
            row = number
        elif kind in _XLSB_VALUES:
            yield row, number
        at += length


def _varying_integer(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits to a byte, while the eighth is set. Also returns where it ends."""
    value = 0
    for count, byte in enumerate(data[at : at + 4]):
        value |= (byte & 0x7F) << 7 * count
        if byte < 0x80:
            return value, at + count + 1
    return value, at + 4


def _places(cells: Iterator[tuple[int, ...]]) -> int:
    rows = columns = 0
    for row, column in cells:
        rows, columns = max(rows, row + 1), max(columns, column + 1)
    return rows * columns


def _check_places(name: str, places: int, size: int) -> None:
    if places > _MOST_EMPTY_PLACES + size:
        raise InputError(
            f"{name} has stray cells far from its tables. Save it as xlsx, where they do no harm."
        )
