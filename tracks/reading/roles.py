"""Which column plays which role."""

import functools
import re
from collections.abc import Iterable, Mapping

import pandas as pd

from tracks.errors import InputError, quoted
from tracks.reading.answers import NO, YES
from tracks.reading.names import (
    NAMES,
    ROLES,
    Kind,
    find_column,
    matching,
    named,
    names_a_role,
    plain,
)
from tracks.reading.numbers import is_missing

MARKS = {
    **dict.fromkeys(["start", "state start", "begin", "onset", "on"], "start"),
    **dict.fromkeys(["stop", "state stop", "end", "offset", "off"], "stop"),
    **dict.fromkeys(["point", "state point", "point event"], "point"),
    **dict.fromkeys(["state", "state event", "unpaired"], "state"),
}
_SCAN_COLUMN = re.compile(r"intervalchannel\d+value|alloccurrencevalue")
_SAMPLE_ROWS = 2000


def count_roles(names: Iterable[str]) -> int:
    """How much a row looks like a header."""
    return _count_roles(tuple(filter(names_a_role, names)))


@functools.lru_cache(maxsize=256)
def _count_roles(names: tuple[str, ...]) -> int:
    return max(
        len({named(spellings, names) for spellings in NAMES[kind].values()} - {None})
        for kind in NAMES
    )


def scan_columns(columns: Iterable[str]) -> list[str]:
    """ZooMonitor puts the behaviour in whichever of these is filled."""
    return [column for column in columns if _SCAN_COLUMN.fullmatch(plain(column))]


def guess_kind(table: pd.DataFrame, chosen: Mapping[str, str]) -> Kind:
    def has(kind: Kind, role: str) -> bool:
        return bool(chosen.get(role) or named(NAMES[kind][role], table.columns))

    only = {
        kind: set(ROLES[kind]) - set(ROLES[other])
        for kind, other in zip(ROLES, reversed(ROLES), strict=True)
    }
    for kind, roles in only.items():
        if any(chosen.get(role) for role in roles):
            return kind
    if scan_columns(table.columns) or (has("ethogram", "behaviour") and _marks_column(table)):
        return "ethogram"
    if has("gps", "longitude") or has("gps", "latitude"):
        return "gps"
    if has("ethogram", "behaviour") or has("ethogram", "censored") or _survival_roles(table):
        return "ethogram"
    # With no names to go by, two columns of long decimals are likely to be coordinates.
    precise = table.head(20).apply(lambda cells: cells.str.fullmatch(r"-?\d{1,3}[.,]\d{5,}").any())
    return "gps" if (has("gps", "x") and has("gps", "y")) or precise.sum() >= 2 else "ethogram"


def assign_roles(table: pd.DataFrame, kind: Kind, chosen: Mapping[str, str]) -> dict[str, str]:
    """The user's choices, and a guess among the remaining columns for every other role."""
    roles = {role: _chosen(table, kind, role, name) for role, name in chosen.items() if name}
    free = [column for column in table.columns if column not in roles.values()]
    guesses = _guess(table[free], kind)
    if kind == "gps" and (guesses | roles).keys() >= {"longitude", "latitude"}:
        # Beside those, x and y are as often accelerations as coordinates.
        unwanted = ("longitude", "latitude") if roles.keys() >= {"x", "y"} else ("x", "y")
        guesses = {role: column for role, column in guesses.items() if role not in unwanted}
    if scan_columns(free) and "behaviour" not in roles:
        # These describe the session, not the scan.
        guesses = {
            role: name for role, name in guesses.items() if role not in ("duration", "frame")
        }
    roles |= {role: column for role, column in guesses.items() if role not in chosen}
    return {role: roles[role] for role in ROLES[kind] if role in roles}


def _chosen(table: pd.DataFrame, kind: Kind, role: str, name: str) -> str:
    if role not in ROLES[kind]:
        raise InputError(
            f"The role '{role}' does not apply to {kind} data. Use one of: {' '.join(ROLES[kind])}."
        )
    if (column := find_column(name, list(table.columns))) is None:
        raise InputError(
            f"There is no column '{name}' to use as {role}. "
            f"Choose one of {quoted(table.columns, 40)}."
        )
    return column


def _guess(table: pd.DataFrame, kind: Kind) -> dict[str, str]:
    roles = {}
    if kind == "ethogram" and (marks := _marks_column(table)):
        roles["status"] = marks
    if kind == "ethogram":
        roles |= _survival_roles(table)
    for role, names in NAMES[kind].items():
        candidates = [name for name in matching(names, table.columns) if name not in roles.values()]
        filled = (name for name in candidates if _suits(role, table[name]))
        if role not in ("status", "event", *roles) and (column := next(filled, None)):
            roles[role] = column
    return roles


def _survival_roles(table: pd.DataFrame) -> dict[str, str]:
    """In a table for survival analysis, 1 marks an event, and `from` and `to` are states."""
    names = NAMES["ethogram"]
    filled = {name: table[name] for name in matching(names["event"], table.columns)}
    filled = {name: cells[~is_missing(cells)].str.lower() for name, cells in filled.items()}
    marks = [name for name, cells in filled.items() if len(cells)]
    flags = [name for name in marks if filled[name].isin(YES + NO).all()]
    source, target = named("from fromstate", table.columns), named("to tostate", table.columns)
    if named(names["behaviour"], table.columns.difference(flags)):
        return {}
    others = table.columns.difference([source or "", target or ""])
    timed = flags or named(f"{names['start']} {names['duration']}", others)
    if not (source and target and timed):
        return {"event": flags[0]} if flags else {}
    # Passing over a status that is written in some other way would lose the censoring.
    return {"behaviour": source, "next": target} | ({"event": (flags or marks)[0]} if marks else {})


def _suits(role: str, cells: pd.Series) -> bool:
    """An empty column gives way to the next name, or to none."""
    if role == "animal":
        # BORIS leaves the subject blank where there is only one.
        return plain(str(cells.name)) == "subject" or bool((cells != "").any())
    if role in ("longitude", "latitude", "end", "duration", "next", "behaviour"):
        return role != "behaviour" or bool((cells != "").any())
    return not is_missing(cells.head(_SAMPLE_ROWS)).all() or not is_missing(cells).all()


def _marks_column(table: pd.DataFrame) -> str | None:
    """Whatever its name: read as entries, a STOP row would start its behaviour again."""
    likely = matching(NAMES["ethogram"]["status"], table.columns)
    behaviour = named(NAMES["ethogram"]["behaviour"], table.columns.difference(likely))
    for name in dict.fromkeys([*likely, *table.columns]):
        cells = table[name].head(_SAMPLE_ROWS).str.lower()
        cells = cells[cells != ""]
        # On and off may as well be a lamp's. A few strays are left to be refused by their row.
        marks = list(MARKS if name in likely else MARKS.keys() - {"on", "off"})
        if name != behaviour and cells.isin(marks).mean() > (0.4 if name in likely else 0.8):
            return str(name)
    return None
