"""Moving a workbook's scattered cells together before it is opened, and back afterwards.

calamine takes 32 bytes for every place in the rectangle round a sheet's cells, so one space in the
last column costs gigabytes. Only addresses are changed here; the values are left to calamine.
"""

import functools
import io
import re
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator

from tracks.reading.formats.binary_sheets import check_xls, check_xlsb
from tracks.reading.sources import MAX_BYTES, check_total, read_member

Cell = tuple[int, int, str]
"""A row and a column, both from 0, and the text there."""

_ATTRIBUTES = rb"""(?=[\s/>])((?:[^<>"']|"[^"]*"|'[^']*')*+)>"""
_XLSX_TAG = re.compile(rb"<((?:[^\s<>:/]+:)?(row|c))" + _ATTRIBUTES)
_XLSX_CELL = re.compile(rb"[<:]c[\s/>]")
_PLAIN_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"(?: (?:[st]|[cv]m)="\w*")* ?/?>')
_ADDRESS = re.compile(rb"""(?<![\w:])r\s*=\s*["']([A-Za-z]{0,6})([0-9]{1,9})["']""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_USE = re.compile(
    rb"""t\s*=\s*["']s["'][^<]*+(?:<[^v][^<]*+){0,3}?<(?:\w+:)?v>([0-9]{1,9})"""
)
_ODS_TAG = re.compile(rb"<(table:(table|table-row|(?:covered-)?table-cell))" + _ATTRIBUTES)
_REPEATS = re.compile(rb"""table:number-(?:rows|columns)-repeated\s*=\s*["']\+?([0-9]{1,18})["']""")
_SPACES = re.compile(rb"""text:c\s*=\s*["']\+?([0-9]{1,18})""")
_LETTERS = [bytes([letter]) for letter in b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
_PACKED_COLUMNS = _LETTERS + [first + second for first in _LETTERS for second in _LETTERS]
# About what a cell takes when it is written out, so that repeats count towards the unpacked size.
_CELL_BYTES = 100


class Packed:
    """A workbook that needs no packing."""

    def __init__(self, data: bytes) -> None:
        self.data = data

    def restore(self, sheet: int, cells: Iterable[Cell]) -> Iterator[Cell]:
        """The cells of the sheet at this position, at their places in the original."""
        return iter(cells)


class _PackedXlsx(Packed):
    """The cells of all sheets are numbered in turn, and a cell's new address gives its number."""

    def __init__(self, members: dict[str, bytes]) -> None:
        self._rows, self._columns = array("q"), array("q")
        sheets = {name: self._pack(xml) for name, xml in members.items() if _is_sheet(xml)}
        super().__init__(_zipped(members | sheets))

    def _pack(self, xml: bytes) -> bytes:
        row = column = -1

        def moved(tag: re.Match[bytes]) -> bytes:
            nonlocal row, column
            # A row or a cell with no address follows the one before.
            address = _ADDRESS.search(tag[3])
            if tag[2] == b"row":
                row, column = int(address[2]) - 1 if address else row + 1, -1
                return tag[0]
            column = _column_number(address[1]) if address else column + 1
            down, across = divmod(len(self._rows), len(_PACKED_COLUMNS))
            self._rows.append(int(address[2]) - 1 if address else row)
            self._columns.append(column)
            others = _ADDRESS.sub(b"", tag[3])
            return b'<%b r="%b%d"%b>' % (tag[1], _PACKED_COLUMNS[across], down + 1, others)

        return _XLSX_TAG.sub(moved, xml)

    def restore(self, sheet: int, cells: Iterable[Cell]) -> Iterator[Cell]:
        for down, across, text in cells:
            number = down * len(_PACKED_COLUMNS) + across
            yield self._rows[number], self._columns[number], text


class _PackedOds(Packed):
    """Each cell gets a row of its own, and is repeated only if it turns out to hold something."""

    def __init__(self, members: dict[str, bytes]) -> None:
        self._spans: dict[int, list[tuple[range, range]]] = defaultdict(list)
        self._restored = 0
        xml = members["content.xml"]
        check_total(sum(map(int, _SPACES.findall(xml))))
        super().__init__(_zipped(members | {"content.xml": self._pack(xml)}))

    def _pack(self, xml: bytes) -> bytes:
        sheet, rows, columns = -1, range(0), range(0)

        def moved(tag: re.Match[bytes]) -> bytes:
            nonlocal sheet, rows, columns
            if tag[2] == b"table":
                sheet, rows = sheet + 1, range(0)
                return tag[0]
            count = int(repeats[1]) if (repeats := _REPEATS.search(tag[3])) else 1
            once = _REPEATS.sub(b"", tag[0])
            if tag[2] == b"table-row":
                rows, columns = range(rows.stop, rows.stop + count), range(0)
            else:
                columns = range(columns.stop, columns.stop + count)
                once = b"</table:table-row><table:table-row>" + once
            self._spans[sheet].append((rows, columns))
            return once

        return _ODS_TAG.sub(moved, xml)

    def restore(self, sheet: int, cells: Iterable[Cell]) -> Iterator[Cell]:
        for down, _, text in cells:
            rows, columns = self._spans[sheet][down]
            self._restored += len(rows) * len(columns)
            check_total(self._restored * _CELL_BYTES)
            yield from ((row, column, text) for row in rows for column in columns)


def pack_cells(name: str, data: bytes) -> Packed:
    """The workbook in a form that can be opened, with the way back to its cells' places.

    An xls or xlsb file is only checked, and a compact xlsx is left as it is.
    """
    if not data.startswith(b"PK"):
        check_xls(name, data)
        return Packed(data)
    archive = zipfile.ZipFile(io.BytesIO(data))
    members = {member: read_member(archive, member) for member in archive.namelist()}
    if "content.xml" in members:
        return _PackedOds(members)
    for member, content in members.items():
        if re.search(r"worksheets/[^/]*\.bin$", member):
            check_xlsb(name, content)
    sheets = [xml for xml in members.values() if _is_sheet(xml)]
    _check_shared_texts(members, sheets)
    return Packed(data) if all(map(_is_compact, sheets)) else _PackedXlsx(members)


def _is_sheet(xml: bytes) -> bool:
    return re.search(rb"sheetData[\s>]", xml) is not None


def _is_compact(xml: bytes) -> bool:
    """By the cells' own addresses, since the size that a sheet states is often wrong."""
    count, rows, letters = 0, {b"1"}, {b"A"}
    for cell in _PLAIN_CELL.finditer(xml):
        count += 1
        letters.add(cell[1])
        rows.add(cell[2])
    places = max(map(int, rows)) * (max(map(_column_number, letters)) + 1)
    return count == len(_XLSX_CELL.findall(xml)) and places <= 4 * count + 1000


@functools.lru_cache(maxsize=4096)
def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + letter - ord("A") + 1
    return number - 1


def _check_shared_texts(members: dict[str, bytes], sheets: list[bytes]) -> None:
    """A text is stored once, but copied for each cell that shows it."""
    for name, texts in members.items():
        if name.lower().endswith("sharedstrings.xml"):
            lengths = dict(enumerate(map(len, _SHARED_TEXT.split(texts)[1:])))
            most_uses = sum(xml.count(b"v>") for xml in sheets) // 2
            if max(lengths.values(), default=0) * most_uses > MAX_BYTES:
                uses = (int(use[1]) for xml in sheets for use in _SHARED_USE.finditer(xml))
                check_total(sum(lengths.get(number, 0) for number in uses))


def _zipped(members: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()
