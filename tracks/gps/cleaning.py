"""The rules that leave a GPS fix out. Each counts what it drops."""

import pandas as pd

from tracks.gps.geodesy import legs
from tracks.reading.roles import words
from tracks.reading.rows import Rows

MAX_HDOP = 10
# Above any animal's ground speed with a gale behind it, and far beyond a fix's own error.
MAX_SPEED_M_S = 120
MIN_JUMP_M = 1000
ALTITUDE_RANGE_M = (-1000, 12_000)


def drop_flagged(rows: Rows) -> None:
    for name in rows.table.columns:
        if words(name) == ["visible"]:
            rows.drop(rows.table[name].str.lower().isin(["false", "f", "0"]), "flagged as outlier")
        elif words(name)[-1:] == ["outlier"]:
            rows.drop(rows.table[name].str.lower().isin(["true", "t", "1"]), "flagged as outlier")
    if "hdop" in rows.roles:
        rows.drop(rows.numbers("hdop") > MAX_HDOP, f"HDOP over {MAX_HDOP}")


def drop_repeats_and_jumps(rows: Rows, fixes: pd.DataFrame) -> pd.DataFrame:
    """Take and return fixes in order of animal, track and time."""
    repeated = fixes.duplicated(["animal", "track", "time"])
    rows.drop(repeated, "duplicate time")
    fixes = fixes[~repeated]

    same_track = (fixes[["animal", "track"]] == fixes[["animal", "track"]].shift(-1)).all(axis=1)
    length = legs(fixes)["length_m"]
    speed = length / -fixes["time"].diff(-1).dt.total_seconds()
    leaves = same_track & (length > MIN_JUMP_M) & (speed > MAX_SPEED_M_S)
    arrives = leaves.shift(1, fill_value=False)
    # At a track's end a stray fix has one leg; its neighbour is at fault only if it has two.
    spike = leaves & arrives
    first = leaves & ~same_track.shift(1, fill_value=False) & ~spike.shift(-1, fill_value=False)
    last = arrives & ~same_track & ~spike.shift(1, fill_value=False)
    jump = spike | first | last
    rows.drop(jump, "impossible jump")
    return fixes[~jump]


def possible_altitudes(rows: Rows, altitude_m: pd.Series) -> pd.Series:
    impossible = altitude_m.notna() & ~altitude_m.between(*ALTITUDE_RANGE_M)
    if impossible.any():
        rows.assume(f"{impossible.sum():,} impossible altitudes are treated as missing.")
    return altitude_m.mask(impossible)
