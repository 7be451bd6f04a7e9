"""Finding when an animal was not watched, and cutting that time out of the gaps."""

import numpy as np
import pandas as pd

from tracks.ethograms.pieces.channels import in_order
from tracks.ethograms.pieces.coding import Coding
from tracks.runs import begins_run
from tracks.settings import DAY_S, SECONDS_IN

_SPAN = ["observation", "start_s", "end_s"]
_EXACT_S = 1e-5
# Recording had stopped if nothing is coded for so many hours and so many usual intervals.
_PAUSE_RULES = ((1, 50), (4, 10))
_BOUTS_IN_A_TURN = 4
_OVERLAPS_IN_TURNS = 0.02


def find_pauses(pieces: pd.DataFrame, instants: pd.DataFrame, coding: Coding) -> pd.DataFrame:
    """Spans in which nothing is coded for an animal because nobody was recording it."""
    coded = pd.concat([pieces[pieces["partner"] >= 0], instants], ignore_index=True)
    silences = _silences(coded, pieces)
    length_s = silences["end_s"] - silences["start_s"]
    if coding.counts_lines:
        return silences.iloc[:0]
    if coding.is_continuous or silences.empty:
        return silences
    if coding.options.max_stay:
        return silences[length_s > coding.options.max_stay]
    if coding.lacks_sessions:
        coded, silences = coded.assign(session=0), silences.assign(session=0)
    paused = _overlap(silences, _taken_in_turns(coded), "session")
    if coding.lacks_sessions:
        limit_s = _shortest_pause_s(coded)
        everyone = coded.assign(observation="")
        quiet = _silences(everyone, everyone)
        quiet = quiet[quiet["end_s"] - quiet["start_s"] > limit_s]
        paused |= _overlap(silences, quiet, "session") | (length_s > max(DAY_S, limit_s))
    return silences[paused]


def split_at(pieces: pd.DataFrame, spans: pd.DataFrame) -> pd.DataFrame:
    """Cut the gaps at the spans' edges, and mark what lies within as `unobserved`."""
    is_gap = pieces["partner"] < 0
    gaps = pieces[is_gap].reset_index(drop=True)
    if gaps.empty or spans.empty:
        return pieces
    which, span = _pairs(gaps, spans := _united(spans, "observation"), "observation")
    within = gaps.iloc[which].assign(
        start_s=np.maximum(gaps["start_s"].to_numpy()[which], spans["start_s"].to_numpy()[span]),
        end_s=np.minimum(gaps["end_s"].to_numpy()[which], spans["end_s"].to_numpy()[span]),
    )
    whole = gaps.iloc[which]
    opens, closes = ~within.index.duplicated(), ~within.index.duplicated(keep="last")
    before = whole.assign(
        start_s=np.where(opens, whole["start_s"], within["end_s"].shift()),
        end_s=within["start_s"].to_numpy(),
        start_known=whole["start_known"] & opens,
        cut=True,
    )
    after = whole.assign(start_s=within["end_s"].to_numpy(), start_known=False)[closes]
    parts = pd.concat([before, within.assign(unobserved=True), after])
    parts = parts[parts["end_s"] - parts["start_s"] > _EXACT_S]
    return in_order(pd.concat([pieces[~is_gap], gaps.drop(index=which), parts]))


def _silences(coded: pd.DataFrame, pieces: pd.DataFrame) -> pd.DataFrame:
    """The time of each observation's `pieces` that nothing `coded` covers, in any channel."""
    extents = pieces.groupby("observation", as_index=False).agg(
        session=("session", "first"), start_s=("start_s", "min"), end_s=("end_s", "max")
    )
    ends = [extents.assign(end_s=extents["start_s"]), extents.assign(start_s=extents["end_s"])]
    marks = pd.concat([coded[[*_SPAN, "session"]], *ends], ignore_index=True).sort_values(_SPAN)
    silences = marks.assign(start_s=_reached_s(marks, "observation"), end_s=marks["start_s"])
    return silences[silences["end_s"] - silences["start_s"] > _EXACT_S].reset_index(drop=True)


def _shortest_pause_s(coded: pd.DataFrame) -> float:
    intervals_s = coded.sort_values("start_s").groupby("observation")["start_s"].diff()
    usual_s = intervals_s[intervals_s > 0].quantile(0.5, interpolation="lower")
    return float(
        min(np.fmax(hours * SECONDS_IN["h"], times * usual_s) for hours, times in _PAUSE_RULES)
    )


def _taken_in_turns(coded: pd.DataFrame) -> pd.DataFrame:
    """The bouts of sessions in which one animal after another was the focal one."""
    coded = coded.sort_values(["session", "start_s"], ignore_index=True)
    session = coded["session"]
    changes = begins_run(session, coded["animal"])
    turns = (
        coded.assign(turn=changes.cumsum()).groupby(["session", "turn"]).size().groupby("session")
    )
    long_turns = (turns.size() > 1) & (
        turns.quantile(0.5, interpolation="lower") >= _BOUTS_IN_A_TURN
    )
    at_once = (_reached_s(coded, "session") - coded["start_s"] > _EXACT_S) & changes
    apart = at_once.groupby(session).mean() <= _OVERLAPS_IN_TURNS
    return coded[session.map(long_turns & apart)]


def _reached_s(spans: pd.DataFrame, key: str) -> pd.Series:
    return spans.groupby(key)["end_s"].cummax().groupby(spans[key]).shift()


def _united(spans: pd.DataFrame, key: str) -> pd.DataFrame:
    """In order, and with those that overlap made one."""
    spans = spans[[key, "start_s", "end_s"]].sort_values([key, "start_s"], ignore_index=True)
    run = (~(spans["start_s"] <= _reached_s(spans, key))).cumsum()
    return spans.groupby(run).agg({key: "first", "start_s": "min", "end_s": "max"})


def _pairs(pieces: pd.DataFrame, spans: pd.DataFrame, key: str) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each piece and `_united` span of one `key` that share some time."""
    starts_s, ends_s = pieces["start_s"].to_numpy(), pieces["end_s"].to_numpy()
    span_starts_s, span_ends_s = spans["start_s"].to_numpy(), spans["end_s"].to_numpy()
    first, last = np.zeros((2, len(pieces)), dtype=np.int64)
    positions = pieces.groupby(key).indices
    for name, own in spans.groupby(key).indices.items():
        if (at := positions.get(name)) is not None:
            first[at] = own[0] + np.searchsorted(span_ends_s[own], starts_s[at] + _EXACT_S)
            last[at] = own[0] + np.searchsorted(span_starts_s[own], ends_s[at] - _EXACT_S)
    count = np.maximum(last - first, 0)
    span = np.repeat(first - (count.cumsum() - count), count) + np.arange(count.sum())
    return np.repeat(np.arange(len(pieces)), count), span


def _overlap(pieces: pd.DataFrame, spans: pd.DataFrame, key: str) -> np.ndarray:
    which, _ = _pairs(pieces, _united(spans, key), key)
    return np.isin(np.arange(len(pieces)), which)
