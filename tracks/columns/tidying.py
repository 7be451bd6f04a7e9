"""Giving each covariate its kind, each of its levels one spelling, and mending mistyped cells."""

from dataclasses import replace

import pandas as pd

from tracks.columns.cells import list_cells
from tracks.columns.kinds import guess_column_kind, kind_by_role, known_levels, numbers_enclosures
from tracks.columns.stray_levels import fill_down, mend_levels, note_two_sexes
from tracks.columns.stray_text import mend_numbers, note_mixture, stray_text
from tracks.dataset import LIGHT, Dataset
from tracks.errors import InputError, quoted
from tracks.reading.names import find_column, plain
from tracks.reading.numbers import is_number, looks_numeric
from tracks.reading.options import split_column_kind

# These follow from the time or the behaviour, and so may change at any row.
_DERIVED = ("year", "date", "hour", "season", "window", "modifier")


def with_column_kinds(dataset: Dataset) -> Dataset:
    """The dataset with its covariates tidied, their kinds recorded, and any changes noted."""
    # A reader knows the kinds of the columns that it made.
    chosen, units = dataset.column_kinds | _chosen_kinds(dataset), _units(dataset)
    covariates, assumptions = dataset.covariates.copy(deep=False), [*dataset.assumptions]
    kinds: dict[str, str] = {}
    for name, values in dataset.covariates.items():
        if fixed := kind_by_role(name, dataset.roles):
            kinds[name] = fixed
            continue
        if name in dataset.column_kinds:
            # Nobody typed its cells, so a rare or blank one is no slip.
            kinds[name] = chosen[name]
            continue
        if name == LIGHT and name in dataset.derived and chosen.get(name) in (None, "category"):
            # Its twilight may be rare, but is no slip of the pen.
            kinds[name] = "category"
            continue
        covariates[name], kinds[name], notes = _tidy(
            values, chosen.get(name), units, dataset.origin
        )
        assumptions += notes
    dataset = dataset.with_frames(covariates=covariates)
    return replace(dataset, column_kinds=kinds, assumptions=assumptions)


def _tidy(
    values: pd.Series, chosen: str | None, units: pd.DataFrame, origin: pd.DataFrame
) -> tuple[pd.Series, str, list[str]]:
    """A column's values, its kind, and what was assumed."""
    strays = stray_text(values)
    notes: list[str] = []
    kind = chosen or guess_column_kind(values.drop(strays.index) if len(strays) else values, {})
    values = _spelled_alike(values, kind)
    if plain(str(values.name)) not in _DERIVED:
        values, filled = fill_down(values, kind, units, origin)
        values, notes = mend_levels(values, kind, units, origin)
        notes = filled + (notes or note_two_sexes(values, units, origin))
    if len(strays) and chosen != "category":
        values, more = mend_numbers(values, kind, origin)
        notes += more
    if notes:
        kind = chosen or guess_column_kind(values, {})
        values = _spelled_alike(values, kind)
    if chosen is None and kind == "quantity" and numbers_enclosures(values, units["animal"]):
        kind = "identifier"
    if chosen == "quantity":
        _refuse_text(values, origin)
    elif chosen is None and kind == "category":
        notes += note_mixture(values, origin)
    return values, kind, notes


def _chosen_kinds(dataset: Dataset) -> dict[str, str]:
    chosen, columns = {}, list(dataset.covariates.columns)
    for name, kind in map(split_column_kind, dataset.options.get("column_kind", ())):
        # A column's number in the file is not its number among the covariates.
        is_position = name.isdigit() and name not in columns
        column = None if is_position else find_column(name, columns)
        if column is None:
            raise InputError(
                f"There is no covariate '{name}' to give a kind to (--column-kind). "
                f"Choose among {quoted(columns, 40)}."
            )
        if (fixed := kind_by_role(column, dataset.roles)) not in (None, kind):
            role = next(role for role, each in dataset.roles.items() if each == column)
            raise InputError(
                f"Column '{column}' holds the {role}, so its kind is {fixed}. To change that, give "
                f"the role to another column (--column {role}=NAME)."
            )
        chosen[column] = kind
    return chosen


def _units(dataset: Dataset) -> pd.DataFrame:
    """Numbers for the animal and the observation or track, once for each row of the files."""
    table = dataset.main.once_per_file_row()
    units = pd.DataFrame({"animal": pd.factorize(table["animal"])[0]}, table.index)
    if dataset.unit != "animal":
        units[dataset.unit] = table.groupby(["animal", dataset.unit]).ngroup()
    return units


def _spelled_alike(values: pd.Series, kind: str) -> pd.Series:
    """Spreadsheets write 1 as 1.0. Pens 1.1 and 1.10 may differ, but doses do not."""
    if kind in ("quantity", "place") or not values.str.contains(".", regex=False).any():
        return values
    levels = known_levels(values)
    short = levels.str.replace(r"^(-?\d+)\.0*$", r"\1", regex=True)
    if kind == "category" and looks_numeric(levels):
        short = short.str.replace(r"^(-?\d*\.\d*[1-9])0+$", r"\1", regex=True)
    else:
        short = short.where(short.isin(levels), levels)
    respelled = dict(zip(levels[short != levels], short[short != levels], strict=True))
    return values.map(respelled).fillna(values).astype(str) if respelled else values


def _refuse_text(values: pd.Series, origin: pd.DataFrame) -> None:
    levels = known_levels(values)
    if len(words := levels[~is_number(levels)]):
        raise InputError(
            f"Column '{values.name}' cannot be a quantity, because it holds text such as "
            f"{list_cells(words.head(3), origin)}. Correct those cells, or choose another kind."
        )
