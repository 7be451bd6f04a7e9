"""Files of any format to sheets of text."""

import codecs
from collections.abc import Collection
from dataclasses import replace

from tracks.errors import InputError, quoted
from tracks.reading.boris_project import read_boris_project
from tracks.reading.gpx import read_gpx
from tracks.reading.grids import read_delimited, read_workbook
from tracks.reading.headers import Sheet, under_header
from tracks.reading.roles import count_roles
from tracks.reading.sources import SourceFile, Unpacker, is_workbook
from tracks.reading.split_times import join_split_times


def read_sheets(file: SourceFile, unpacker: Unpacker, chosen_names: Collection[str]) -> list[Sheet]:
    sheets = []
    for name, data in unpacker.unpack(file):
        beginning = data[:2000].removeprefix(codecs.BOM_UTF8).lstrip()
        if beginning.startswith(b"<") and b"<gpx" in beginning:
            sheets.append(read_gpx(name, data))
        elif beginning.startswith(b"{"):
            sheets.append(read_boris_project(name, data))
        elif is_workbook(data):
            sheets += _workbook(name, data, chosen_names, unpacker.skipped)
        else:
            grid, delimiter = read_delimited(name, data)
            sheets.append(
                replace(under_header(name, grid, chosen_names), semicolons=delimiter == ";")
            )
    return [join_split_times(sheet) for sheet in sheets]


def _workbook(
    name: str, data: bytes, chosen_names: Collection[str], skipped: list[str]
) -> list[Sheet]:
    """Beside its data, a workbook may have sheets of notes."""
    grids = read_workbook(name, data)
    if len(grids) == 1:
        return [under_header(name, grids.popitem()[1], chosen_names)]
    sheets = []
    for title, grid in grids.items():
        names = (list(row) for _, row in grid.head(50).iterrows())
        if any(count_roles(row) >= 2 or set(row) & set(chosen_names) - {""} for row in names):
            sheets.append(under_header(f"{name}/{title}", grid, chosen_names))
        else:
            skipped.append(f"{name}/{title}")
    if not sheets:
        raise InputError(
            f"None of the sheets {quoted(grids)} in {name} has a header that is recognised. "
            "Save the one to analyse as a file of its own."
        )
    return sheets if len(sheets) > 1 else [Sheet(name, sheets[0].table, sheets[0].notes)]
