"""What a tag or its owner says against a fix, and values that cannot be true."""

import pandas as pd

from tracks.reading.names import named, words
from tracks.reading.rows import Rows
from tracks.reading.yes_no import NO, YES

MAX_HDOP = 10
ALTITUDE_RANGE_M = (-1000, 12_000)

_OTHER_SENSORS = "argos|radio|geoloc|sigfox|ring|mark|acoustic|acceler|accessory|barom|magnet"


def drop_flagged(rows: Rows) -> None:
    """Drops outliers, failed and 2D fixes, other sensors' rows, and fixes with too high an HDOP."""
    for name in rows.columns:
        if words(name) == ["visible"]:
            rows.drop(rows.column(name).str.lower().isin(NO), "flagged as outlier")
        elif words(name)[-1:] in (["outlier"], ["userflag"]):
            rows.drop(rows.column(name).str.lower().isin(YES), "flagged as outlier")
    if status := named("eobsstatus", rows.columns):
        rows.drop(rows.column(status).isin(["B", "C", "D"]), "failed fix")
    if sensor := named("sensortype", rows.columns):
        sensors = rows.column(sensor).str.lower()
        if (sensors == "gps").any():
            rows.drop(sensors.str.contains(_OTHER_SENSORS), "another sensor than GPS")
    if "fix_type" in rows.roles:
        kinds = rows.text("fix_type").str.lower()
        rows.drop(kinds.str.contains(r"^2(?:\.0)?$|2-? ?d"), "2D fix")
        rows.drop(kinds.str.contains(r"^none$|no ?fix|failed|unresolved|invalid"), "failed fix")
    if "hdop" in rows.roles:
        rows.drop(rows.numbers("hdop") > MAX_HDOP, f"HDOP over {MAX_HDOP}")


def possible_altitudes(rows: Rows, altitude_m: pd.Series) -> pd.Series:
    """The heights, with NaN for those out of range and for the fillers -999 and 9999."""
    # Tags write these where they have no height.
    fillers = altitude_m.isin([-999, 9999])
    impossible = fillers | (altitude_m.notna() & ~altitude_m.between(*ALTITUDE_RANGE_M))
    if impossible.any():
        rows.assume(
            f"{impossible.sum():,} impossible heights are treated as missing, and their fixes are "
            f"kept (the first is in {rows.place(impossible.idxmax())})."
        )
    return altitude_m.mask(impossible)
