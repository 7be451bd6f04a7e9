"""How a result's table is declared. The checks, the manual and the API's schema all read this."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

import pandas as pd

ColumnType = Literal["text", "number", "flag", "time"]
# Where a column holds states' names: as whole cells, within texts such as `a>b`, or after a prefix.
StatesIn = Literal["cell", "text", "heading"]
# NumPy's kinds of data for each type. Text may come in several, and is not checked.
_KINDS = {"number": "iuf", "flag": "b", "time": "M"}


class UndeclaredError(RuntimeError):
    """A result is not as its analysis declares. That is a fault of the program."""


@dataclass(frozen=True)
class Column:
    """With a `prefix`, it stands for any number of columns whose names begin so.

    A column that holds `states` follows when they are given other names.
    """

    name: str
    type: ColumnType
    meaning: str
    unit: str = ""
    required: bool = True
    prefix: str | None = None
    states: StatesIn | None = None

    @property
    def meaning_with_unit(self) -> str:
        return f"{self.meaning} ({self.unit})" if self.unit else self.meaning


def text(name: str, meaning: str) -> Column:
    """A required column of words, which has no unit."""
    return Column(name, "text", meaning)


def state(name: str, meaning: str, states: StatesIn = "cell") -> Column:
    """A required column of words that name states."""
    return Column(name, "text", meaning, states=states)


def number(name: str, meaning: str, unit: str = "") -> Column:
    """A required numeric column, with its unit if it has one."""
    return Column(name, "number", meaning, unit)


def flag(name: str, meaning: str) -> Column:
    """A required column of true or false."""
    return Column(name, "flag", meaning)


def instant(name: str, meaning: str) -> Column:
    """A required column of times in UTC."""
    return Column(name, "time", meaning, "UTC")


def optional(*columns: Column) -> tuple[Column, ...]:
    """The same columns, marked as ones that a table may lack."""
    return tuple(replace(column, required=False) for column in columns)


def several(column: Column, prefix: str) -> Column:
    """The column as a pattern for any number of them, or none, whose names begin with `prefix`."""
    return replace(column, required=False, prefix=prefix)


def for_each_state(column: Column, prefix: str) -> Column:
    """The column as a pattern for one of each state, whose name follows the `prefix`."""
    return replace(several(column, prefix), states="heading")


ENDS = (
    number("lower", "The lower end of the 95% interval"),
    number("upper", "Its upper end"),
)
MEDIAN = (number("median", "The posterior median"), *ENDS)


@dataclass(frozen=True)
class Table:
    """Only a `shareable` one leaves without coordinates. A `large` one is stored in a file."""

    name: str
    meaning: str
    columns: tuple[Column, ...]
    shareable: bool = False
    large: bool = False

    def column(self, name: str) -> Column | None:
        exact = (it for it in self.columns if it.name == name)
        by_prefix = (
            it for it in self.columns if it.prefix is not None and name.startswith(it.prefix)
        )
        return next(exact, None) or next(by_prefix, None)

    def faults(self, rows: pd.DataFrame) -> Iterator[str]:
        for declared in self.columns:
            if declared.required and declared.name not in rows:
                yield f"it lacks '{declared.name}'"
        for name, values in rows.items():
            if (column := self.column(name)) is None:
                yield f"'{name}' is not declared"
            elif column.prefix is None and not _is_of_type(values, column.type):
                yield f"'{name}' is {values.dtype}, and no {column.type}"


def _is_of_type(values: pd.Series, wanted: ColumnType) -> bool:
    if wanted == "text" or values.dtype.kind in _KINDS[wanted]:
        return True
    known = values.dropna().infer_objects()
    return bool(known.empty or known.dtype.kind in _KINDS[wanted])


def check_tables(tables: Mapping[str, pd.DataFrame], declared: Iterable[Table]) -> None:
    """A table with no rows need have no columns."""
    by_name = {table.name: table for table in declared}
    for name, rows in tables.items():
        if name not in by_name:
            raise UndeclaredError(f"The table '{name}' is not declared.")
        if len(rows) and (faults := list(by_name[name].faults(rows))):
            raise UndeclaredError(f"The table '{name}' is not as declared: {'; '.join(faults)}.")
