"""Setting aside, and naming, the rows whose dates cannot be right."""

import pandas as pd

from tracks.errors import quoted, refuse_cells
from tracks.reading.rows import Rows
from tracks.reading.times.date_signs import FAR_S, POSSIBLE_S, unset_clock, wild_times
from tracks.reading.times.seconds import Times

WILD = "wild date"
UNSET = "clock not set"


def drop_wild_dates(rows: Rows, times: Times, role: str) -> None:
    """The `times` are those of the column with this role."""
    if not times.on_clock:
        return
    seconds = rows.remaining(times.seconds)
    if seconds.max() - seconds.min() > FAR_S:
        set_aside(rows, unset_clock(seconds), [role], UNSET)
        seconds = rows.remaining(seconds)
        whose = [rows.text(each) for each in ("animal", "observation") if each in rows.roles]
        streams = seconds.groupby(whose or rows.source("file")).ngroup()
        set_aside(rows, wild_times(seconds, streams, "observation" in rows.roles), [role])
    impossible = ~rows.remaining(seconds).between(*POSSIBLE_S)
    refuse_cells(rows.text(role), impossible, "is no time. Check the date, and the time unit.")


def set_aside(rows: Rows, wild: pd.Series, roles: list[str], reason: str = WILD) -> None:
    """Drop the rows, and name the first few by their cells of these roles."""
    if not wild.any():
        return
    shown = wild.index[wild][:5]
    cells = [rows.text(role)[shown] for role in ["date", *roles] if role in rows.roles]
    named = [
        f"{quoted([' '.join(each[row] for each in cells)])} ({rows.place(row)})" for row in shown
    ]
    count = int(wild.sum())
    others = f" and {count - len(shown):,} more" if count > len(shown) else ""
    subject = "1 row is" if count == 1 else f"{count:,} rows are"
    rows.assume(
        f"{subject} set aside for a date that does not fit the rest ({reason}): "
        f"{', '.join(named)}{others}. To keep such a row, correct it in the file."
    )
    rows.drop(wild, reason)
