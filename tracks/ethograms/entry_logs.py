"""Entry logs: a row each time the behaviour or the zone changes."""

import numpy as np
import pandas as pd

from tracks.errors import InputError
from tracks.ethograms.observations import identify
from tracks.reading.rows import Rows
from tracks.reading.table import first_of
from tracks.reading.times import read_times

# Recording had stopped if no animal has a row for this long, and for this many usual intervals.
_PAUSE_S = 4 * 3600
_PAUSE_INTERVALS = 50
_RUN_ROWS = 3


def read_entry_log(rows: Rows, role: str) -> tuple[pd.DataFrame, bool]:
    """A piece of a bout for each row, lasting until the next row, and `on_clock`."""
    rows.drop_missing(role)
    times = read_times(rows, role)
    pieces = identify(rows, times.on_clock).assign(
        behaviour=rows.text("behaviour"), start_s=times.seconds
    )
    if not times.on_clock:
        _refuse_restarts(rows.text(role), pieces)
    pieces = pieces.sort_values(["observation", "start_s"], kind="stable")
    if times.on_clock and "observation" not in rows.roles:
        pieces = _split_at_pauses(rows, pieces)

    following = pieces.groupby("observation")[["start_s", "behaviour"]].shift(-1)
    rows.assume(
        "Each row is read as an entry that lasts until the next. An observation's first stay may "
        "have begun earlier, and its last is cut off at the last row."
    )
    return pieces.assign(
        duration_s=(following["start_s"] - pieces["start_s"]).fillna(0),
        next=following["behaviour"],
        start_known=pieces["observation"].duplicated(),
    ), times.on_clock


def _split_at_pauses(rows: Rows, pieces: pd.DataFrame) -> pd.DataFrame:
    usual_s = pieces.groupby("observation")["start_s"].diff().median()
    limit_s = np.fmax(_PAUSE_S, _PAUSE_INTERVALS * usual_s)
    period = (pieces["start_s"].sort_values().diff() > limit_s).cumsum().reindex(pieces.index)
    if period.max() == 0:
        return pieces
    rows.assume(
        f"{period.max()} stretches of over {limit_s / 3600:.0f} hours with no row for any animal "
        "are read as pauses in recording. To decide this yourself, choose an observation column."
    )
    number = (period + 1).astype(str).str.zfill(len(str(period.max() + 1)))
    return pieces.assign(observation=pieces["observation"] + " / " + number)


def _refuse_restarts(text: pd.Series, pieces: pd.DataFrame) -> None:
    """Sorting would shuffle two sessions together, or put the morning before the evening."""
    pieces = pieces.sort_values("observation", kind="stable")
    change = pieces.groupby("observation")["start_s"].diff()
    run = pieces.groupby((~(change >= 0)).cumsum())
    ordered = (run["start_s"].transform("size") >= _RUN_ROWS) & (
        run["behaviour"].transform("nunique") > 1
    )
    span = run["start_s"].transform("max") - run["start_s"].transform("min")
    restart = ordered & ordered.shift(1, fill_value=False) & (-change > span.shift(1) / 2)
    # Rows in no order at all hold no sessions to tell apart.
    if restart.any() and (change < 0).mean() < 1 / (_RUN_ROWS + 2):
        raise InputError(
            f"Time starts again at {first_of(text, restart.reindex(text.index))}. Choose the "
            "column that tells sessions or days apart as observation or date "
            "(--column observation=NAME), or sort the rows by time."
        )
