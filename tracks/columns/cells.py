"""Counting and naming a covariate's odd cells."""

import pandas as pd

from tracks.errors import quoted

_LISTED = 10
_FEWEST_ALLOWED, _MOST_ALLOWED, _ROWS_FOR_EACH = 2, 10, 200


def most_mistyped(rows: int) -> int:
    """More odd cells than this are no longer slips of the hand."""
    return min(max(_FEWEST_ALLOWED, rows // _ROWS_FOR_EACH), _MOST_ALLOWED)


def list_cells(written: pd.Series, origin: pd.DataFrame, meant: pd.Series | None = None) -> str:
    """As in: 'b' as 'B' (study.csv row 12). Cells that are alike in all but their row are one."""
    cells = origin.loc[written.index].assign(written=written, meant="" if meant is None else meant)
    parts = []
    for (old, new, file), own in cells.groupby(
        ["written", "meant", "file"], sort=False, observed=True
    ):
        rows = sorted(own["row"].unique())
        reading = "" if meant is None else f" as {_shown(new)}"
        numbers = quoted(rows, _LISTED).replace("'", "")
        parts.append(f"{_shown(old)}{reading} ({file} {'rows' if rows[1:] else 'row'} {numbers})")
    rest = f" and {len(parts) - _LISTED} more" if len(parts) > _LISTED else ""
    return ", ".join(parts[:_LISTED]) + rest


def _shown(text: str) -> str:
    return f"'{text[:40]}'" if text else "a blank"
