"""Finding the table in a grid: its header, its rows, and what the title rows say about them."""

import functools
import re
import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from tracks.errors import InputError
from tracks.reading.formats.grids import Grid, ListGrid, Row
from tracks.reading.limits import check_shape
from tracks.reading.names import OBSERVATION_NAMES, named, plain, unit_of
from tracks.reading.roles import count_roles

_HEADER_WITHIN_ROWS = 200
_VALUE = re.compile(r"[-+]?\d[-+\d.,:/ TZ]*", re.ASCII)
_DIGIT = re.compile("[0-9]")


@dataclass(frozen=True)
class Sheet:
    """Text under column names, indexed by row number."""

    name: str
    table: pd.DataFrame


class Page(NamedTuple):
    """The data rows of a file or a worksheet, and what was assumed to get them.

    `columns` gives each name's place in the rows, and `facts` the values that all rows share.
    """

    name: str
    grid: Grid
    columns: dict[str, int]
    facts: dict[str, str]
    notes: list[str]
    semicolons: bool = False


def page_of_records(name: str, records: list[dict[str, str]], notes: list[str]) -> Page:
    """A row for each record and a column for each key, blank where a record lacks it."""
    names = list(dict.fromkeys(key for record in records for key in record))
    check_shape(name, len(records), len(names))
    rows = {at: [record.get(key, "") for key in names] for at, record in enumerate(records, 1)}
    columns = {key: at for at, key in enumerate(names)}
    return Page(name, ListGrid(rows, range(len(names))), columns, {}, notes)


def under_header(
    name: str, grid: Grid, chosen_names: Collection[str], known: set[tuple[str, ...]]
) -> Page:
    """`known` gathers the headers of a dataset's files, so that each is searched for only once."""
    if not len(grid):
        raise InputError(f"{name} is empty. Export the data again and check the file's size.")
    head = grid.head(_HEADER_WITHIN_ROWS)
    header_row = next((number for number, row in head.items() if tuple(row) in known), None)
    if header_row is None:
        wide = _wide_rows(head)
        if header_row := _naming_most_roles(wide, chosen_names):
            known.add(tuple(head[header_row]))
        elif not _begins_with_data(wide):
            header_row = min(wide)
    if header_row is None:
        table = grid.below(min(wide) - 1)
        note = f"{name} has no header, so its columns are numbered from 1."
        return Page(name, table, _columns(name, [""] * len(grid.places), table), {}, [note])

    # Files that were pasted together repeat their header.
    header = head[header_row]
    table = grid.below(header_row, unlike=header)
    if not len(table):
        raise InputError(f"{name} has a header but no data rows. Export the data again.")
    header, table = _with_units(_aligned(name, header, table), table)
    columns = _columns(name, header, table)
    if header_row == next(iter(head)):
        return Page(name, table, columns, {}, [])
    titles = [row for number, row in head.items() if number < header_row]
    facts = {key: value for key, value in _facts(titles).items() if key not in columns}
    return Page(name, table, columns, facts, [f"The header of {name} is on row {header_row}."])


def _wide_rows(head: dict[int, Row]) -> dict[int, Row]:
    """Title rows fill few of the columns."""
    filled = [len(row) - row.count("") for row in head.values()]
    usual = statistics.median(filled[-(len(filled) // 2 + 1) :])
    return {at: head[at] for at, count in zip(head, filled, strict=True) if count > usual / 2}


def _naming_most_roles(rows: dict[int, Row], chosen_names: Collection[str]) -> int | None:
    chosen = {plain(name) for name in chosen_names if not name.isdigit()} - {""}
    best, best_score = None, 0
    for number, row in rows.items():
        filled = len(row) - row.count("")
        texts = [cell for cell in row if cell and not _VALUE.fullmatch(cell)]
        if 2 * len(texts) < filled:
            continue
        score = count_roles(texts)
        if chosen:
            score += len(chosen.intersection(map(plain, row)))
        if score > best_score and score >= (3 if len(texts) < filled else 2):
            best, best_score = number, score
    return best


def _begins_with_data(rows: dict[int, Row]) -> bool:
    first, *others = rows.values()
    if any(map(_VALUE.fullmatch, first)):
        return True
    recurs = all(
        any(row[at : at + 1] == [cell] for row in others) for at, cell in enumerate(first) if cell
    )
    return recurs and not count_roles(first)


def _aligned(name: str, header: Row, table: Grid) -> Row:
    width = len(header)
    if not (overflowing := table.reaching(width)):
        return header
    one_more = table.places[width] == table.places[width - 1] + 1 and not table.reaching(width + 1)
    if one_more and len(overflowing) > len(table) / 2 and table.is_numbered():
        # R's write.table leaves the column of row names out of the header.
        return ["", *header]
    raise InputError(
        f"Row {overflowing[0]} of {name} has more cells than the header has names. "
        "Name the extra column, or quote the cell that holds a separator."
    )


def _with_units(header: Row, table: Grid) -> tuple[Row, Grid]:
    """A row of units under the header is part of it."""
    if len(table) < 2:
        return header, table
    (number, first), (_, second) = table.head(2).items()
    if _DIGIT.search("".join(first)):
        return header, table
    joined = list(header)
    for at, (cell, below) in enumerate(zip(first, second, strict=False)):
        if unit_of(f"in {cell}") and _VALUE.match(below):
            joined[at] += f" ({cell.strip('([])')})"
    return (header, table) if joined == header else (joined, table.below(number))


def _facts(title_rows: list[Row]) -> dict[str, str]:
    """Pairs above the header that name the observation, or that BORIS lists as variables."""
    facts, listing = {}, False
    for row in title_rows:
        cells = [cell for cell in row if cell]
        if len(cells) == 2 and (listing or named(OBSERVATION_NAMES, cells[:1])):
            facts[cells[0]] = cells[1]
        listing = listing or [cell.lower() for cell in cells] == ["variable", "value"]
    return {key: value for key, value in facts.items() if not plain(key).startswith("file")}


def _columns(name: str, header: Row, table: Grid) -> dict[str, int]:
    """Those that have a name or a value."""
    unnamed = {at for at, cell in enumerate(header) if not cell}
    empty = unnamed - table.filled_among(unnamed) if unnamed else unnamed
    check_shape(name, len(table), len(header) - len(empty))
    return _named_apart(tuple(header), table.places, frozenset(empty))


@functools.lru_cache(maxsize=64)
def _named_apart(
    header: Sequence[str], places: Sequence[int], empty: frozenset[int]
) -> dict[str, int]:
    columns: dict[str, int] = {}
    for at, (cell, place) in enumerate(zip(header, places, strict=False)):
        if at in empty:
            continue
        name = " ".join(cell.split()) or f"column {place + 1}"
        while name in columns:
            name += f" ({place + 1})"
        columns[name] = at
    return columns
