"""A few cells that keep a column from being constant within each animal or observation."""

from difflib import SequenceMatcher

import pandas as pd

from tracks.columns.cells import list_cells, most_mistyped
from tracks.columns.kinds import name_parts
from tracks.columns.vocabulary import REMARKS
from tracks.reading.numbers import is_missing
from tracks.runs import begins_run, run_numbers

# A column that differs from its units' usual values more often than this truly varies.
_NEARLY_CONSTANT = 0.02
_LEAST_MAJORITY = 0.75
_LONGEST_SLIP_ROWS = 2
_ALIKE = 0.75


def fill_down(
    values: pd.Series, kind: str, units: pd.DataFrame, origin: pd.DataFrame
) -> tuple[pd.Series, list[str]]:
    """A class that is written only on each animal's first row holds for her other rows too."""
    if kind not in ("identifier", "category") or REMARKS.intersection(name_parts(str(values.name))):
        return values, []
    cells, animal = values.loc[units.index], units["animal"]
    written = cells != ""
    if not 1 < written.sum() == animal.max() + 1 < len(cells) or cells[written].nunique() < 2:
        return values, []
    rows = origin["row"].loc[cells.index]
    if not (written == (rows == rows.groupby(animal).transform("min"))).all():
        return values, []
    meant = animal[~written].map(cells[written].set_axis(animal[written]))
    note = f"'{values.name}' is written only on each animal's first row, and holds for all of hers."
    return _replaced(values, meant, origin), [note]


def mend_levels(
    values: pd.Series, kind: str, units: pd.DataFrame, origin: pd.DataFrame
) -> tuple[pd.Series, list[str]]:
    """Give such cells their unit's value or, where they may be meant, say what follows from them.

    `units` numbers each row's animal and then its observation or track, in columns of those names.
    It has only one row for each row of the files.
    """
    if kind == "place" or REMARKS.intersection(name_parts(str(values.name))):
        return values, []
    cells, finest = values.loc[units.index], units.iloc[:, -1]
    limit = max(most_mistyped(len(cells)), _NEARLY_CONSTANT * len(cells))
    changes = (begins_run(cells) & ~begins_run(finest)).sum()
    if not 0 < changes <= 2 * limit:
        return values, []
    for level, unit in units.items():
        usual = _usual(cells, unit)
        strays = (cells != usual) & ~(is_missing(cells) & is_missing(usual))
        # An observation that differs as a whole was given something else.
        if 0 < strays.sum() <= limit and not strays.groupby(finest).all().any():
            break
        if level == units.columns[-1]:
            return values, []
    # A rare flag has one usual value for all, and so groups nothing.
    if usual[~is_missing(usual)].nunique() < 2:
        return values, []

    if _are_slips(cells, usual, strays, unit, kind):
        meant = usual[strays]
        note = (
            f"'{values.name}' is the same throughout each {level}, but for cells that seem "
            f"mistyped. They are read so: {list_cells(cells[strays], origin, meant)}."
        )
        return _replaced(values, meant, origin), [note]
    if kind not in ("identifier", "category"):
        return values, []
    return values, [
        f"'{values.name}' is the same throughout each {level}, but for "
        f"{list_cells(cells[strays], origin)}. These may be meant, and are kept, so the column "
        f"does not group whole {level}s in budgets or in the design. If they are mistyped, "
        "correct them."
    ]


def note_two_sexes(values: pd.Series, units: pd.DataFrame, origin: pd.DataFrame) -> list[str]:
    """Another class may differ between an animal's observations, but her sex is then a slip."""
    if name_parts(str(values.name)) != ["sex"]:
        return []
    cells = values.loc[units.index]
    cells = cells[~is_missing(cells)]
    animal = units["animal"].loc[cells.index]
    strays = cells != _usual(cells, animal)
    if not strays.any():
        return []
    firsts = cells[strays][~animal[strays].duplicated()]
    return [
        f"'{values.name}' changes within an animal, from {list_cells(firsts, origin)}. That is "
        "kept, so the animal counts for both sexes. If it is mistyped, correct it."
    ]


def _usual(cells: pd.Series, unit: pd.Series) -> pd.Series:
    counts = pd.DataFrame({"unit": unit, "cell": cells}).value_counts().reset_index()
    return unit.map(counts.drop_duplicates("unit").set_index("unit")["cell"])


def _are_slips(
    cells: pd.Series, usual: pd.Series, strays: pd.Series, unit: pd.Series, kind: str
) -> bool:
    if strays.sum() > most_mistyped(len(cells)) or is_missing(usual[strays]).any():
        return False
    if (~strays).groupby(unit).mean().min() < _LEAST_MAJORITY:
        return False
    run = pd.Series(run_numbers(cells, unit), cells.index)
    opens = pd.Series(begins_run(unit), unit.index)
    at_an_end = opens | opens.shift(-1, fill_value=True)
    levels = set(usual.unique())
    for _, own in cells[strays & ~is_missing(cells)].groupby(run):
        written, meant = own.iloc[0], usual[own.index[0]]
        if written not in levels and _is_misspelling(written, meant):
            continue
        # A treatment that changes for good leaves a run at one end, and a day or a measure may
        # move on at any row.
        if at_an_end[own.index].any():
            if len(own) > 1 or kind in ("time", "quantity"):
                return False
        elif len(own) > _LONGEST_SLIP_ROWS:
            return False
    return True


def _is_misspelling(written: str, meant: str) -> bool:
    """Pen 12 is not a misspelling of pen 13."""
    digits = [[each for each in text if each.isdigit()] for text in (written, meant)]
    alike = SequenceMatcher(None, written.casefold(), meant.casefold()).ratio() >= _ALIKE
    return alike and digits[0] == digits[1]


def _replaced(values: pd.Series, meant: pd.Series, origin: pd.DataFrame) -> pd.Series:
    """Also in the gaps and parts of bouts that rest on the same rows of the files."""
    values = values.copy()
    for at, text in meant.items():
        values[(origin["row"] == origin["row"][at]) & (origin["file"] == origin["file"][at])] = text
    return values
