"""Which of a user's columns are known to hold no place. All others stay behind."""

import re
from collections.abc import Mapping

import pandas as pd

from tracks import Dataset
from tracks.columns import vocabulary
from tracks.columns.kinds import guess_column_kind, kind_by_role, known_levels, name_parts
from tracks.parts import Fixes
from tracks.reading.numbers import looks_numeric, parse_numbers
from tracks.reading.options import split_column_kind

_HARMLESS_WORDS = (
    (vocabulary.UNITS_OF_STUDY - vocabulary.SITES)
    | vocabulary.CLASSES
    | vocabulary.MEASURES
    | vocabulary.DATES
    | vocabulary.HOURS
    | {"group", "season", "window", "modifier"}
)
# Words with at most one number of three significant digits, which can locate nothing.
_PLAIN = r"[^\d°]*((0\.0*\d{1,3}|\d\.\d\d?|\d\d\.\d|\d{1,3}0*)[^\d°]*)?"
_CODE = r"\w{1,3}"
_DATE = r"(19|20)\d\d([-/.]\d\d?){0,2}([ T][\d:]+)?|\d\d?[-/.]\d\d?[-/.]\d{4}|[\d:]{3,5}(-[\d:]+)?"
_NEAR_DEGREES = 1


def is_plain(text: str) -> bool:
    return bool(re.fullmatch(_PLAIN, text))


def unsafe_columns(
    dataset: Dataset, columns: Mapping[str, pd.Series], asked: set[str]
) -> dict[str, pd.Series]:
    """The levels of each of the `columns` that may hold a place.

    Those that the user has `asked` about are trusted further than those that merely came along.
    """
    chosen = {split_column_kind(text)[0] for text in dataset.options.get("column_kind", ())}
    unsafe = {}
    for name, values in columns.items():
        if kind_by_role(name, dataset.roles):
            continue
        levels = known_levels(values).rename(name)
        is_trusted = name in chosen or _looks_harmless(levels, name in asked)
        if is_place(dataset, levels) or not is_trusted:
            unsafe[name] = levels
    return unsafe


def is_place(dataset: Dataset, levels: pd.Series) -> bool:
    """By the evidence, whatever kind the user gave it so that a model would take it."""
    if "place" in (dataset.column_kinds.get(str(levels.name)), guess_column_kind(levels, {})):
        return True
    if not dataset.has(Fixes) or levels.empty or not looks_numeric(levels):
        return False
    numbers = parse_numbers(levels).dropna().abs()
    if (numbers.round(1) == numbers).all() or _is_measure(levels):
        return False
    return any(
        numbers.between(axis.min() - _NEAR_DEGREES, axis.max() + _NEAR_DEGREES).mean() > 0.5
        for axis in (dataset.table[name].abs() for name in ("longitude", "latitude"))
    )


def _looks_harmless(levels: pd.Series, asked: bool) -> bool:
    if looks_numeric(levels) and _is_measure(levels):
        return True
    parts = set(name_parts(str(levels.name)))
    is_time = bool(parts & (vocabulary.DATES | vocabulary.HOURS | {"window", "time"}))
    if not levels.str.fullmatch(f"{_PLAIN}|{_DATE}" if is_time else _PLAIN).all():
        return False
    # Words may name a site, unless the column's name says what else they are.
    is_named = bool(parts & _HARMLESS_WORDS) and not parts & vocabulary.SITES
    return asked or is_named or bool(levels.str.fullmatch(_CODE).all())


def _is_measure(levels: pd.Series) -> bool:
    return bool(vocabulary.MEASURES.intersection(name_parts(str(levels.name))))
