"""What a dataset holds, for a person to check: in figures, and as a sketch."""

from typing import Any

import pandas as pd
from pydantic import JsonValue
from typing_extensions import TypedDict

from tracks.dataset import Dataset
from tracks.readers import reader_for

_FIRST_ROWS = 1000


class Account(TypedDict):
    """What became of the files' rows, and by which choices."""

    rows: int
    kept: int
    dropped: dict[str, int]
    assumptions: list[str]
    options: dict[str, JsonValue]


def summarise(dataset: Dataset) -> dict[str, Any]:
    """What `ethostate inspect --json` prints: the outline, the account and the reader's keys."""
    reader = reader_for(dataset.kind)
    summary: dict[str, Any] = {
        **dataset.outline(),
        **account(dataset),
        "animals": sorted(dataset.table["animal"].unique()),
        "constant": [name for name, it in dataset.covariates.items() if _is_constant(it)],
    }
    for part in dataset.parts:
        summary |= reader_for(part.kind).summarise(dataset)
    if dataset.on_clock:
        summary["first"], summary["last"] = (time.isoformat() for time in reader.span(dataset))
        summary["clock"] = dataset.clock_summary()
    return summary


def _is_constant(values: pd.Series) -> bool:
    """Most columns change within their first rows, and need not be searched further."""
    return bool(values.head(_FIRST_ROWS).nunique() < 2 and values.nunique() < 2)


def account(dataset: Dataset) -> Account:
    """How many rows were read, kept and dropped, with the assumptions and the options."""
    return {
        "rows": dataset.rows,
        "kept": dataset.rows - sum(dataset.dropped.values()),
        "dropped": dataset.dropped,
        "assumptions": dataset.assumptions,
        "options": dataset.options,
    }


def sketch(dataset: Dataset) -> pd.DataFrame:
    """A few thousand rows for a small plot."""
    return reader_for(dataset.kind).sketch.rows(dataset)
