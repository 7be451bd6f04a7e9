"""Naming the bout or gap that swamps an animal's budget, in case a time was mistyped."""

import pandas as pd

from tracks.ethograms.pieces.uncoded import UNCODED
from tracks.reading.rows import Rows

_TIMES_THE_USUAL = 1000
_MOST_NAMED = 5


def name_overlong(rows: Rows, bouts: pd.DataFrame) -> None:
    """Notes a bout or gap that is over half an animal's time in a channel and dwarfs the median."""
    lengths_s = bouts["duration_s"]
    gap_names = [UNCODED, rows.options.uncoded_as]
    is_gap = (bouts["kind"] == "uncoded") | bouts["behaviour"].isin(gap_names)
    usual_s = lengths_s[~is_gap & (lengths_s > 0)].quantile(0.5, interpolation="lower")
    share = lengths_s / lengths_s.groupby([bouts["animal"], bouts["channel"]]).transform("sum")
    overlong = bouts[(share > 0.5) & (lengths_s > _TIMES_THE_USUAL * usual_s)]
    # Coded bouts come first, since one of them leaves a gap as long in every other channel.
    overlong = overlong.loc[is_gap[overlong.index].sort_values(kind="stable").index]
    overlong = overlong.drop_duplicates("animal")
    for at, bout in overlong.head(_MOST_NAMED).to_dict("index").items():
        what = "A gap beside" if is_gap[at] else f"A bout of '{bout['behaviour']}' from"
        rows.assume(
            f"{what} {rows.place(bout['row'])} lasts {bout['duration_s'] / 3600:,.1f} hours, which "
            f"is {share[at]:.1%} of the time of '{bout['animal']}' and "
            f"{bout['duration_s'] / usual_s:,.0f} times the usual bout. Check its times."
        )
    if len(overlong) > _MOST_NAMED:
        rows.assume(f"{len(overlong):,} animals in all have such a long bout or gap.")
