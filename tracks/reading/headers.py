"""Finding the table in a grid: its header, its rows, and what the title rows say about them."""

import functools
import operator
from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from tracks.errors import InputError
from tracks.reading.names import NAMES, named, plain, unit_of
from tracks.reading.roles import count_roles

_HEADER_WITHIN_ROWS = 200
_VALUE = r"[-+]?\d[-+\d.,:/ TZ]*"


@dataclass(frozen=True)
class Sheet:
    """Text under column names, indexed by row number, and what was assumed to get it."""

    name: str
    table: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    semicolons: bool = False


def under_header(name: str, grid: pd.DataFrame, chosen_names: Collection[str]) -> Sheet:
    grid = _without(grid, _all_equal(grid, pd.Series("", grid.columns)))
    if grid.empty:
        raise InputError(f"{name} is empty. Export the data again and check the file's size.")
    head = grid.head(_HEADER_WITHIN_ROWS)
    filled = (head != "").sum(axis=1)
    wide = head[filled > filled.tail(len(head) // 2 + 1).median() / 2]
    header_row = _find_header(wide, chosen_names)
    if header_row is None:
        table = grid.loc[wide.index[0] :]
        table = table.loc[:, (table != "").any()]
        note = f"{name} has no header, so its columns are numbered from 1."
        return Sheet(name, table.rename(columns=lambda at: f"column {at + 1}"), [note])

    header, table = grid.loc[header_row], grid.loc[header_row + 1 :]
    # Files that were pasted together repeat their header.
    table = _without(table, _all_equal(table, header))
    if table.empty:
        raise InputError(f"{name} has a header but no data rows. Export the data again.")
    header, table = _with_units(_aligned(name, header, table), table)
    used = [at for at, cell in header.items() if cell or (table[at] != "").any()]
    table = table[used].set_axis(_unique_names(header[used]), axis=1)
    facts = _facts(head.loc[: header_row - 1])
    notes = [f"The header of {name} is on row {header_row}."] if header_row > grid.index[0] else []
    return Sheet(name, table.assign(**{k: v for k, v in facts.items() if k not in table}), notes)


def _all_equal(grid: pd.DataFrame, row: pd.Series) -> pd.Series:
    matches = (grid[at] == cell for at, cell in row.items())
    return functools.reduce(operator.and_, matches, pd.Series(True, grid.index))


def _without(grid: pd.DataFrame, unwanted: pd.Series) -> pd.DataFrame:
    return grid[~unwanted] if unwanted.any() else grid


def _find_header(rows: pd.DataFrame, chosen_names: Collection[str]) -> int | None:
    """The row that names most roles or, failing that, the first if it does not look like data."""
    chosen = {plain(name) for name in chosen_names if not name.isdigit()} - {""}
    values = rows.stack().str.fullmatch(_VALUE).groupby(level=0).sum()
    scores = {}
    for number, row in rows[values * 2 <= (rows != "").sum(axis=1)].drop_duplicates().iterrows():
        score = count_roles(row) + len(chosen & set(map(plain, row)))
        if score >= (3 if values[number] else 2):
            scores[number] = score
    if scores:
        return int(max(scores, key=scores.__getitem__))
    first = rows.iloc[0][rows.iloc[0] != ""]
    recurs = (rows.iloc[1:][first.index] == first).any().all() and not count_roles(first)
    return None if values.iloc[0] or recurs else int(rows.index[0])


def _aligned(name: str, header: pd.Series, table: pd.DataFrame) -> pd.Series:
    last_named = header[header != ""].index[-1]
    overflowing = (table.loc[:, last_named + 1 :] != "").any(axis=1)
    if not overflowing.any():
        return header
    beyond = (table.loc[:, last_named + 2 :] != "").any(axis=None)
    numbered = table[0].str.fullmatch(r"\d+").all() and table[0].is_unique
    if numbered and not beyond and overflowing.mean() > 0.5:
        # R's write.table leaves the column of row names out of the header.
        return header.shift(1, fill_value="")
    raise InputError(
        f"Row {overflowing.idxmax()} of {name} has more cells than the header has names. "
        "Name the extra column, or quote the cell that holds a separator."
    )


def _with_units(header: pd.Series, table: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """A row of units under the header is part of it."""
    first = table.iloc[0]
    if len(table) < 2 or first.str.contains(r"\d").any():
        return header, table
    is_unit = first.map(lambda cell: bool(unit_of(f"in {cell}"))) & table.iloc[1].str.match(_VALUE)
    if not is_unit.any():
        return header, table
    return header.mask(is_unit, header + " (" + first.str.strip("([])") + ")"), table.iloc[1:]


def _facts(title_rows: pd.DataFrame) -> dict[str, str]:
    """Pairs above the header that name the observation, or that BORIS lists as variables."""
    facts, listing = {}, False
    for _, row in title_rows.iterrows():
        cells = [cell for cell in row if cell]
        if len(cells) == 2 and (listing or named(NAMES["ethogram"]["observation"], cells[:1])):
            facts[cells[0]] = cells[1]
        listing = listing or [cell.lower() for cell in cells] == ["variable", "value"]
    return {key: value for key, value in facts.items() if not plain(key).startswith("file")}


def _unique_names(header: pd.Series) -> list[str]:
    names: list[str] = []
    for position, cell in header.items():
        name = " ".join(cell.split()) or f"column {position + 1}"
        while name in names:
            name += f" ({position + 1})"
        names.append(name)
    return names
