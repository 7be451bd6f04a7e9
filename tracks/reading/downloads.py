"""Recognising that a later file repeats part of an earlier one."""

import pandas as pd

from tracks.reading.rows import Rows

_SHARE_REPEATED = 0.8


def drop_superseded(rows: Rows, events: pd.DataFrame) -> None:
    """Where a later file repeats an earlier one, it replaces it for the stretch that it covers.

    Corrections and flags made in between thus take effect. The two files then count as one, for
    whatever is named after them. `events` has `stream` (whose rows they are), `seconds`, `what`
    (which a repeat must match), `telling` (whether a match is evidence) and `batch`.
    """
    if events["batch"].nunique() < 2:
        return
    events = events.assign(file=rows.origin["file"].cat.codes)
    shared = events[events.groupby("stream")["batch"].transform("nunique") > 1]
    same_file: dict[int, int] = {}
    for _, stream in shared.groupby("stream"):
        files = [own.sort_values("seconds") for _, own in stream.groupby("file")]
        for position, later in enumerate(files):
            for earlier in files[:position]:
                if len(covered := _repeated(earlier, later)):
                    rows.drop(covered, "replaced by a later file")
                    first = earlier["file"].iloc[0]
                    same_file.setdefault(later["file"].iloc[0], same_file.get(first, first))
    if same_file:
        files = rows.origin["file"].cat.codes
        first_rows = files.drop_duplicates()
        alias = files.replace(same_file).map(pd.Series(first_rows.index, first_rows.to_numpy()))
        for fact in ("stem", "series"):
            rows.origin[fact] = rows.origin[fact].array.take(alias.to_numpy())


def _repeated(earlier: pd.DataFrame, later: pd.DataFrame) -> pd.Index:
    if earlier["batch"].iloc[0] == later["batch"].iloc[0]:
        return earlier.index[:0]
    covered = earlier[earlier["seconds"].between(*later["seconds"].iloc[[0, -1]])]
    telling = covered.loc[covered["telling"], ["seconds", "what"]].drop_duplicates()
    repeats = telling.merge(later[["seconds", "what"]].drop_duplicates())
    proven = len(repeats) > 0 and len(repeats) >= _SHARE_REPEATED * len(telling)
    return covered.index if proven else covered.index[:0]
