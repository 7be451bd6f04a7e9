"""A table being read: its remaining rows, their roles, and the account of what was done."""

from collections.abc import Collection, Sequence
from pathlib import PurePath

import pandas as pd

from tracks.errors import InputError, quoted
from tracks.options import ReadOptions
from tracks.reading.numbers import (
    guess_decimal_mark,
    is_missing,
    looks_numeric,
    parse_numbers,
    with_decimal_points,
)


class Rows:
    """Rows leave only through `drop`, so kept and dropped rows always add up."""

    def __init__(self, table: pd.DataFrame, roles: dict[str, str], options: ReadOptions) -> None:
        self.table = table
        self.roles = dict(roles)
        self.options = options
        self.decimal_mark = options.decimal_mark or guess_decimal_mark(table)
        self.dropped: dict[str, int] = {}
        self.assumptions: list[str] = []

    def require(self, role: str, what: str) -> None:
        if role not in self.roles:
            raise InputError(
                f"No column was recognised as {what}. Choose one of "
                f"{quoted(self.table.columns, 40)} as {role} (--column {role}=NAME)."
            )

    def text(self, role: str) -> pd.Series:
        return self.table[self.roles[role]]

    def numbers(self, role: str) -> pd.Series:
        return parse_numbers(self.text(role), self.decimal_mark)

    def file_names(self) -> pd.Series:
        files = pd.Series(self.table.index.get_level_values("file"), self.table.index)
        stems = {name: PurePath(name.removesuffix(".gz")).stem for name in files.unique()}
        return files.map(stems)

    def assume(self, *sentences: str) -> None:
        self.assumptions += [new for new in sentences if new not in self.assumptions]

    def drop(self, unwanted: pd.Series, reason: str) -> None:
        if not unwanted.any():
            return
        self.dropped[reason] = self.dropped.get(reason, 0) + int(unwanted.sum())
        self.table = self.table[~unwanted.reindex(self.table.index, fill_value=False)]
        if self.table.empty:
            counts = ", ".join(f"{reason}: {count}" for reason, count in self.dropped.items())
            raise InputError(f"No usable row is left ({counts}). Check the columns' roles.")

    def drop_missing(self, role: str) -> None:
        if role in self.roles:
            self.drop(is_missing(self.text(role)), f"no {role}")

    def drop_blank(self, role: str) -> None:
        """For names, where `None` and `NA` may be meant."""
        if role in self.roles:
            self.drop(self.text(role) == "", f"no {role}")

    def merge_spellings(self, columns: Sequence[str]) -> None:
        """Give names that differ only in case or spaces their commonest spelling."""
        counts = pd.concat([self.table[column] for column in columns]).value_counts()
        spellings = (
            counts.sort_index().sort_values(ascending=False, kind="stable").index.to_series()
        )
        usual = spellings.groupby(spellings.str.casefold().str.split().str.join(" ")).transform(
            "first"
        )
        changes = usual[usual != spellings]
        if len(changes):
            self.table = self.table.replace({column: changes.to_dict() for column in columns})
            pairs = ", ".join(f"'{old}' as '{new}'" for old, new in changes.head(8).items())
            self.assume(f"Spellings in '{columns[0]}' are merged: {pairs}.")

    def covariates(self, measured_roles: Collection[str]) -> pd.DataFrame:
        """Every column that is not a measurement, as text under its own name."""
        measured = {self.roles[role] for role in measured_roles if role in self.roles}
        for name in self.table.columns.difference(list(self.roles.values()), sort=False):
            if looks_numeric(numbers := with_decimal_points(self.table[name], self.decimal_mark)):
                self.table[name] = numbers
            elif self.table[name].nunique() <= 100:
                self.merge_spellings([name])
        return self.table.drop(columns=list(measured))
