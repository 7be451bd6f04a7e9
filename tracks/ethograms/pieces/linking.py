"""Which piece leads into which, and which pieces are one bout."""

import pandas as pd

from tracks.ethograms.pieces.channels import STREAM, reached_s
from tracks.ethograms.pieces.uncoded import UNCODED
from tracks.reading.options import EthogramLayout, ReadOptions
from tracks.reading.rows import Rows

_TOLERANCE_S = 0.1
_EXACT_S = 1e-5


def tolerance_s(options: ReadOptions, pieces: pd.DataFrame, layout: str) -> float:
    """Bouts join across a video frame or two, or across one tick of a clock that counts seconds."""
    if layout in ("entries", "frames"):
        return _EXACT_S
    if options.join_within is not None:
        return options.join_within
    return 1.0 if (pieces[["start_s", "end_s"]] % 1 == 0).all(axis=None) else _TOLERANCE_S


def is_nested(pieces: pd.DataFrame, tolerance: float) -> pd.Series:
    """Whether an earlier piece in its channel outlasts each by more than `tolerance` seconds."""
    return (reached_s(pieces) - pieces["end_s"]).round(6) > tolerance


def link(
    rows: Rows, pieces: pd.DataFrame, layout: EthogramLayout, tolerance: float
) -> pd.DataFrame:
    """Add `runs_on` (the next piece is the sequel), `continues` (as the same bout) and `next`.

    A piece that lies wholly inside another leads nowhere, and is put at the end.
    """
    nested = is_nested(pieces, tolerance)
    pieces = pd.concat([pieces[~nested], pieces[nested].assign(cut=True)], ignore_index=True)
    following = pieces.shift(-1)
    gap_s = (following["start_s"] - pieces["end_s"]).round(6)
    runs_on = (following[STREAM] == pieces[STREAM]).all(axis=1)
    runs_on &= (gap_s <= tolerance) | pieces["bridged"]
    runs_on &= ~pieces["cut"] & (pieces.index < (~nested).sum() - 1)
    # A stated next behaviour is believed, even where the next row is another stay altogether.
    runs_on &= pieces["next"].isna() | (pieces["next"] == following["behaviour"])

    same = runs_on & (following["behaviour"] == pieces["behaviour"])
    reentry = pieces["reentry"] | (rows.options.keep_reentries and layout != "frames")
    reentry &= (pieces["kind"] == "state") & (pieces["behaviour"] != UNCODED)
    touching = (gap_s.abs() <= _EXACT_S) | pieces["bridged"]
    touching &= following["modifier"] == pieces["modifier"]
    continues = same & ~reentry & (touching | (layout in ("entries", "frames")))
    # The same behaviour coded anew is no transition, and its second part has no known start.
    interrupted = same & ~reentry & ~continues
    unseen = runs_on & (pieces["kind"] == "out_of_sight")
    pieces = pieces.assign(
        runs_on=runs_on & ~interrupted,
        continues=continues,
        cut=pieces["cut"] | interrupted,
        start_known=pieces["start_known"] & ~(interrupted | unseen).shift(1, fill_value=False),
    )
    return with_next(pieces)


def with_next(pieces: pd.DataFrame) -> pd.DataFrame:
    """Sets `next` to the state that each piece runs on into, or leaves it as stated.

    It is missing for a piece that was cut off, or is no state.
    """
    sequel = pieces["behaviour"].where(pieces["kind"] == "state").shift(-1)
    following = sequel.where(pieces["runs_on"], pieces["next"])
    return pieces.assign(next=following.where((pieces["kind"] == "state") & ~pieces["cut"]))


def count_repeats(pieces: pd.DataFrame) -> int:
    """How many pieces of a coded state only continue the bout before them."""
    coded = (pieces["kind"] == "state") & (pieces["behaviour"] != UNCODED)
    return int((pieces["continues"] & coded).sum())


def merge(pieces: pd.DataFrame) -> pd.DataFrame:
    """A bout has the start and the row of its first piece, and the end of its last."""
    if pieces.empty or not pieces["continues"].any():
        return pieces
    last = pieces[~pieces["continues"]]
    first = pieces[~pieces["continues"].shift(1, fill_value=False)]
    return first.assign(end_s=last["end_s"].array, next=last["next"].array)
