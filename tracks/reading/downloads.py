"""Recognising that a later file repeats part of an earlier one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tracks.reading.rows import Rows

_SHARE_REPEATED = 0.8
_PAIRS_AT_ONCE = 2_000_000


class _Stretches:
    """Each file's events of each stream, as a run from `starts` to `ends` in sorted events."""

    def __init__(self, events: pd.DataFrame) -> None:
        self.of_event = events.groupby(["stream", "file"]).ngroup().to_numpy()
        self.ends = np.bincount(self.of_event).cumsum()
        self.starts = np.r_[0, self.ends[:-1]]
        self.file, self.batch = (events[name].to_numpy()[self.starts] for name in ("file", "batch"))
        self._ranks = pd.factorize(events["seconds"], sort=True)[0]
        self._places = self.of_event * len(events) + self._ranks
        streams = events["stream"].to_numpy()[self.starts]
        self._common = (
            pd.Series(self._ranks[self.starts]).groupby(streams).transform("max").to_numpy(),
            pd.Series(self._ranks[self.ends - 1]).groupby(streams).transform("min").to_numpy(),
        )

    def always_covered(self) -> np.ndarray:
        """Whether each event lies within the time of every stretch of its stream."""
        first, last = (ranks[self.of_event] for ranks in self._common)
        return np.asarray((first <= self._ranks) & (self._ranks <= last))

    def covered(self, earlier: np.ndarray, later: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The run of each earlier stretch's events that lie within the later one's time."""
        first, last = self._ranks[self.starts][later], self._ranks[self.ends - 1][later]
        starts, ends = self.starts[earlier], self.ends[earlier]
        partly = (self._ranks[starts] < first) | (self._ranks[ends - 1] > last)
        offsets = earlier[partly] * len(self._places)
        starts[partly] = np.searchsorted(self._places, offsets + first[partly])
        ends[partly] = np.searchsorted(self._places, offsets + last[partly], "right")
        return starts, ends


def drop_superseded(rows: Rows, events: pd.DataFrame) -> None:
    """Where a later file repeats an earlier one, it replaces it for the stretch that it covers.

    Corrections and flags made in between thus take effect. The two files then count as one, for
    whatever is named after them. `events` has `stream` (whose rows they are), `seconds`, `what`
    (which a repeat must match), `telling` (whether a match is evidence) and `batch`.
    """
    if events["batch"].nunique() < 2:
        return
    keys = events.groupby(["stream", "seconds", "what"], sort=False, dropna=False).ngroup()
    if keys.is_unique:
        return
    files = rows.origin["file"].cat.codes
    events = events.assign(file=files, key=keys).sort_values(["stream", "file", "seconds"])
    stretches = _Stretches(events)
    edges = np.zeros(len(events) + 1, np.int64)
    first_repeated = np.arange(len(stretches.starts))
    for earlier, later, starts, ends in _repeats(events, stretches):
        np.add.at(edges, starts, 1)
        np.add.at(edges, ends, -1)
        np.minimum.at(first_repeated, later, earlier)
    rows.drop(events.index[edges.cumsum()[:-1] > 0], "replaced by a later file")

    same_file = np.arange(files.max() + 1)
    for own, first in zip(stretches.file, stretches.file[first_repeated], strict=True):
        if same_file[own] == own:
            same_file[own] = same_file[first]
    alias = np.searchsorted(files, same_file)[files]
    for fact in ("stem", "series"):
        rows.origin[fact] = rows.origin[fact].array.take(alias)


def _repeats(events: pd.DataFrame, stretches: _Stretches) -> Iterator[tuple[np.ndarray, ...]]:
    """Earlier stretches, later ones that repeat them, and the runs of events that those cover.

    A product of sparse matrices counts the matches, so files that share none are never compared.
    """
    from scipy import sparse  # Slow to import, and most readings never get here.

    keys = events["key"].to_numpy()
    held = pd.DataFrame(
        {"stretch": stretches.of_event, "key": keys, "telling": events["telling"].to_numpy()}
    )
    telling = (held["telling"] & ~held.duplicated()).to_numpy()
    telling_before = np.r_[0, telling.cumsum()]
    count = len(stretches.starts)

    def table(wanted: np.ndarray) -> sparse.csr_array:
        places = stretches.of_event[wanted], keys[wanted]
        return sparse.csr_array((np.ones(wanted.sum(), np.int32), places), (count, len(events)))

    evidence = table(telling)
    holders = table(~held.duplicated(["stretch", "key"]).to_numpy()).T.tocsr()
    # Scans of different animals match now and then by chance, and this rules most such pairs out.
    fewest = np.bincount(stretches.of_event, telling & stretches.always_covered())
    fewest = (_SHARE_REPEATED * fewest).astype(np.int32)
    # A stretch can only match those of its own stream, of which each file has one.
    step = _PAIRS_AT_ONCE // len(np.unique(stretches.file)) + 1
    for first in range(0, count, step):
        matches = evidence[first : first + step] @ holders
        enough = np.repeat(fewest[first : first + step], np.diff(matches.indptr))
        likely = np.flatnonzero(matches.data >= enough)
        earlier = first + np.searchsorted(matches.indptr, likely, "right") - 1
        later = matches.indices[likely]
        in_order = stretches.batch[earlier] < stretches.batch[later]
        earlier, later = earlier[in_order], later[in_order]
        starts, ends = stretches.covered(earlier, later)
        needed = _SHARE_REPEATED * (telling_before[ends] - telling_before[starts])
        proven = matches.data[likely[in_order]] >= needed
        yield earlier[proven], later[proven], starts[proven], ends[proven]
