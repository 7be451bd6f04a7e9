"""Grids of cells to one table with a header."""

from collections.abc import Collection, Sequence

import pandas as pd

from tracks.errors import InputError, quoted
from tracks.reading.files import SourceFile, check_sizes, read_grid
from tracks.reading.roles import ROLES, guess_roles

_HEADER_WITHIN_ROWS = 60


def read_table(files: Sequence[SourceFile], chosen_names: Collection[str] = ()) -> pd.DataFrame:
    """The files' data rows as text, indexed by file name and row number."""
    names = [file.name for file in files]
    check_sizes([(file.name, len(file.data)) for file in files])
    tables = [_under_header(file.name, read_grid(file), chosen_names) for file in files]
    for name, table in zip(names, tables, strict=True):
        if differing := set(table.columns) ^ set(tables[0].columns):
            raise InputError(
                f"{name} and {names[0]} differ in the columns {quoted(sorted(differing))}. "
                "Give them the same columns, or upload them apart."
            )
    return pd.concat(tables, keys=names, names=["file", "row"])


def first_of(column: pd.Series, rows: pd.Series) -> str:
    """Point a person to the first of some rows: file, row, column and value."""
    culprits = column[rows]
    file, row = culprits.index[0]
    return f"'{culprits.iloc[0]}' in column '{column.name}' ({file}, row {row})"


def _under_header(name: str, grid: pd.DataFrame, chosen_names: Collection[str]) -> pd.DataFrame:
    grid = grid[(grid != "").any(axis=1)]
    if grid.empty:
        raise InputError(f"{name} is empty. Export the data again and check the file's size.")
    header_row = _find_header(grid.head(_HEADER_WITHIN_ROWS), chosen_names)
    header = grid.loc[header_row]
    table = grid.loc[header_row + 1 :]
    # Files that were pasted together repeat their header.
    table = table[(table != header).any(axis=1)]
    if table.empty:
        raise InputError(f"{name} has a header but no data rows. Export the data again.")

    used = (header != "") | (table != "").any()
    last_named = header[header != ""].index[-1]
    overflowing = (table.loc[:, last_named + 1 :] != "").any(axis=1)
    if overflowing.all() and len(header) == last_named + 2 and table[0].is_unique:
        # R's write.table leaves the column of row names out of the header.
        header = header.shift(1, fill_value="")
    elif overflowing.any():
        raise InputError(
            f"Row {overflowing.idxmax()} of {name} has more cells than the header has names. "
            "Name the extra column, or quote the cell that holds a separator."
        )
    return table.loc[:, used].set_axis(_unique_names(header[used]), axis=1)


def _find_header(head: pd.DataFrame, chosen_names: Collection[str]) -> int:
    """The row that names most roles or, failing that, the first that is as full as the data."""

    def count_roles(row: pd.Series) -> int:
        recognised = max(len(guess_roles(row, kind)) for kind in ROLES)
        return recognised + len(set(chosen_names) & set(row) - {""})

    filled = (head != "").sum(axis=1)
    wide = head[filled > filled.median() / 2]
    roles = wide.apply(count_roles, axis=1)
    return int(roles.idxmax() if roles.max() >= 2 else wide.index[0])


def _unique_names(header: pd.Series) -> list[str]:
    names: list[str] = []
    for position, cell in header.items():
        name = " ".join(cell.split()) or f"column {position + 1}"
        while name in names:
            name += f" ({position + 1})"
        names.append(name)
    return names
