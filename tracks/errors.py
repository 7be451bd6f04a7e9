"""Refusals: faults of the input, as opposed to faults of the program."""

from collections.abc import Iterable

import pandas as pd
from pydantic import ValidationError


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the remedy, for a person."""


class CellError(InputError):
    """About the first of some cells. Whoever knows the files puts its place in the message."""

    def __init__(self, column: pd.Series, culprits: pd.Series, complaint: str) -> None:
        self.row = culprits.idxmax()
        self._cell = f"'{str(column[self.row])[:80]}' in column '{column.name}'"
        self._complaint = complaint
        super().__init__(f"{self._cell} {complaint}")

    def placed(self, file: str, row: int) -> InputError:
        return InputError(f"{self._cell} ({file}, row {row}) {self._complaint}")


def refuse_cells(column: pd.Series, culprits: pd.Series, complaint: str) -> None:
    """Raises `CellError` if any of the column's cells is marked in `culprits`."""
    if culprits.any():
        raise CellError(column, culprits, complaint)


def quoted(names: Iterable[object], most: int = 12) -> str:
    """List names for a message, cut short where there are many."""
    texts = [f"'{name}'" for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def describe_invalid(error: ValidationError) -> str:
    """Put pydantic's complaints about options in one line."""
    complaints = []
    for item in error.errors():
        place = ".".join(map(str, item["loc"])) or "options"
        own_words = item["type"] == "value_error"
        complaints.append(str(item["ctx"]["error"]) if own_words else f"{place}: {item['msg']}.")
    return " ".join(complaints)
