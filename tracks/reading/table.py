"""Many files to one table of text, and the sheet of animals if one is among them."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tracks.errors import InputError, quoted
from tracks.options import ReadOptions
from tracks.reading.grids import check_rows
from tracks.reading.headers import Sheet
from tracks.reading.names import NAMES, ROLES, find_column, named, plain
from tracks.reading.roles import scan_columns
from tracks.reading.sheets import read_sheets
from tracks.reading.sources import SourceFile, Unpacker, check_sizes, check_total

_ENDINGS = re.compile(r"(?i)(\.(csv|tsv|txt|tab|dat|xlsx|xls|ods|gz|gpx|boris))+$")
_TIMES = " ".join(NAMES["ethogram"][role] for role in ("time", "start", "duration", "frame"))
_EVENTS = " ".join([NAMES["ethogram"]["behaviour"], NAMES["gps"]["latitude"], NAMES["gps"]["y"]])


@dataclass(frozen=True)
class Table:
    """
    Attributes
    ----------
    cells
        The files' data rows as text, numbered from 0.
    origin
        For each row: `file` (a name of its own), `row` (its number there), `batch`, `stem` (what
        the file would call an animal) and `series` (the first of the downloads that it repeats).
    lacking
        For each column that not all files have, one that lacks it.
    """

    cells: pd.DataFrame
    origin: pd.DataFrame
    animals: Sheet | None
    lacking: dict[str, str]
    notes: list[str]
    semicolons: bool


def read_table(files: Sequence[SourceFile], options: ReadOptions) -> Table:
    files = sorted(files, key=lambda file: file.batch)
    for _, together in itertools.groupby(files, lambda file: file.batch):
        check_sizes([(file.name, file.size()) for file in together])
    check_total(sum(file.size() for file in files))

    unpacker, chosen = Unpacker(), list(options.columns.values())
    found: list[tuple[Sheet, SourceFile]] = []
    for file in files:
        found += [(sheet, file) for sheet in read_sheets(file, unpacker, chosen)]
        check_rows(sum(len(sheet.table) for sheet, _ in found))
    any_events = any(_has_events(sheet, options) for sheet, file in found if file.purpose == "data")
    data, animals = [], []
    for sheet, file in found:
        if file.purpose == "animals" or (any_events and _lists_animals(sheet, options)):
            animals.append((sheet, file.batch))
        else:
            data.append((sheet, file.batch))
    if not data:
        raise InputError("Only a sheet of animals was given. Add the tracks or the ethogram.")
    latest = [sheet for sheet, batch in animals if batch == animals[-1][1]]
    if len(latest) > 1:
        raise InputError(
            f"{quoted(sheet.name for sheet in latest)} all look like sheets of animals. Join them "
            "into one, or give the files of data the same columns."
        )

    cells, lacking = _stack([sheet for sheet, _ in data])
    notes = [note for sheet, _ in data[:3] for note in sheet.notes]
    if unpacker.skipped:
        notes.append(f"These hold no data, and are left aside: {quoted(unpacker.skipped)}.")
    semicolons = all(sheet.semicolons for sheet, _ in data)
    return Table(cells, _origins(data), next(iter(latest), None), lacking, notes, semicolons)


def _has_events(sheet: Sheet, options: ReadOptions) -> bool:
    columns = list(sheet.table.columns)
    chosen = [name for role, name in options.columns.items() if name and role != "animal"]
    if any(find_column(name, columns) for name in chosen) or scan_columns(columns):
        return True
    return bool(named(_TIMES, columns) and named(_EVENTS, columns))


def _lists_animals(sheet: Sheet, options: ReadOptions) -> bool:
    ids = named(NAMES["gps"]["animal"], sheet.table.columns)
    few_each = ids and len(sheet.table) <= 3 * sheet.table[ids].nunique()
    return bool(few_each) and not _has_events(sheet, options)


def _stack(sheets: list[Sheet]) -> tuple[pd.DataFrame, dict[str, str]]:
    """Columns are matched by name, whatever their order, case and punctuation."""
    spellings: dict[str, str] = {}
    tables = []
    for sheet in sheets:
        counts = Counter(map(plain, sheet.table.columns))
        names = {
            name: spellings.setdefault(plain(name), name)
            for name in sheet.table.columns
            if plain(name) and counts[plain(name)] == 1
        }
        tables.append(sheet.table.rename(columns=names))
    cells = pd.concat(tables, ignore_index=True)
    lacking = {
        name: sheet.name
        for sheet, table in zip(sheets, tables, strict=True)
        for name in cells.columns.difference(table.columns)
    }
    return cells.fillna(dict.fromkeys(lacking, "")), lacking


def _origins(data: list[tuple[Sheet, int]]) -> pd.DataFrame:
    paths = [_ENDINGS.sub("", sheet.name) for sheet, _ in data]
    stems = [path.rpartition("/")[2] for path in paths]
    if len(set(stems)) < len(set(paths)):
        stems = paths
    seen: Counter[str] = Counter()
    names = []
    for sheet, _ in data:
        seen[sheet.name] += 1
        names.append(sheet.name + f" ({seen[sheet.name]})" * (seen[sheet.name] > 1))
    sheet_of_row = np.repeat(np.arange(len(data)), [len(sheet.table) for sheet, _ in data])
    files = pd.Categorical.from_codes(sheet_of_row, names)
    return pd.DataFrame(
        {
            "file": files,
            "series": files,
            "row": np.concatenate([sheet.table.index for sheet, _ in data]).astype(np.int32),
            "stem": pd.Categorical(stems).take(sheet_of_row),
            "batch": np.array([batch for _, batch in data], np.int32)[sheet_of_row],
        }
    )


def check_shared_roles(table: Table, roles: dict[str, str]) -> None:
    """A file that lacks a column which places its rows would lose them all."""
    optional = {*ROLES["gps"][ROLES["gps"].index("altitude") :], "rater", "channel", "censored"}
    for role, name in roles.items():
        if name in table.lacking and role in optional:
            table.notes.append(f"{table.lacking[name]} has no column '{name}', and so no {role}.")
        elif name in table.lacking:
            raise InputError(
                f"{table.lacking[name]} has no column '{name}', which is the {role} in the other "
                "files. Give the files the same columns, or upload them apart. If it describes the "
                "animals, give it as the sheet of animals (--animals)."
            )
