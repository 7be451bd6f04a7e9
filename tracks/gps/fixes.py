"""Rows of text to clean GPS fixes."""

import numpy as np
import pandas as pd

from tracks.errors import InputError
from tracks.gps import cleaning
from tracks.gps.geodesy import to_longitude_latitude
from tracks.reading.roles import find_column, unit_of
from tracks.reading.rows import Rows
from tracks.reading.table import first_of
from tracks.reading.times import read_times, to_instants

_MEASURED = ("time", "longitude", "latitude", "x", "y", "altitude", "terrain")
_SEASONS = np.array(["winter", "spring", "summer", "autumn"])
_METRES_IN_A_FOOT = 0.3048


def read_fixes(rows: Rows) -> tuple[pd.DataFrame, pd.DataFrame, bool]:
    """The table, covariates and `on_clock` of a GPS `Dataset`."""
    if "time" not in rows.roles and "date" in rows.roles:
        rows.roles["time"] = rows.roles.pop("date")
    rows.require("time", "the time of each fix")
    rows.drop_blank("animal")
    rows.drop_missing("time")
    positions = _positions(rows)
    cleaning.drop_flagged(rows)

    times = read_times(rows, "time", expect_clock=True)
    if (far := times.seconds.abs() > 1e10).any():
        raise InputError(f"{first_of(rows.text('time'), far)} is no time. Check the time unit.")
    fixes = positions.reindex(rows.table.index).assign(
        animal=_animals(rows),
        time=to_instants(times.seconds),
        altitude_m=_altitudes(rows),
        terrain=rows.numbers("terrain") if "terrain" in rows.roles else np.nan,
    )
    covariates = rows.covariates(_MEASURED)
    if times.on_clock:
        covariates = _with_calendar(covariates, fixes, rows.options.timezone or "UTC")
    fixes["track"] = rows.text("track") if "track" in rows.roles else _seasons(fixes, covariates)
    fixes = cleaning.drop_repeats_and_jumps(rows, fixes.sort_values(["animal", "track", "time"]))
    columns = ["animal", "track", "time", "longitude", "latitude", "altitude_m", "terrain"]
    return fixes[columns], covariates, times.on_clock


def _positions(rows: Rows) -> pd.DataFrame:
    planar = rows.roles.keys() >= {"x", "y"}
    projected = planar and not rows.roles.keys() >= {"longitude", "latitude"}
    if projected and rows.options.crs is None:
        raise InputError(
            f"Columns '{rows.roles['x']}' and '{rows.roles['y']}' need a coordinate system. "
            "Give its code (--crs EPSG:32632), or EPSG:4326 for longitude and latitude."
        )
    axes = ("x", "y") if projected else ("longitude", "latitude")
    for axis in axes:
        rows.require(axis, f"the {axis}")
    x, y = (rows.numbers(axis) for axis in axes)
    rows.drop(x.isna() | y.isna() | ((x == 0) & (y == 0)), "no position")
    x, y = x.reindex(rows.table.index), y.reindex(rows.table.index)
    if projected and rows.options.crs:
        x, y = to_longitude_latitude(x, y, rows.options.crs)
        rows.assume(f"Positions are read in {rows.options.crs}.")

    outside = ~(x.between(-180, 360) & y.between(-90, 90))
    if outside.mean() > 0.5:
        raise InputError(
            f"Columns '{rows.roles[axes[0]]}' and '{rows.roles[axes[1]]}' give places that are "
            "not on Earth. Swap them or, if they are projected, choose them as x and y and give "
            "their coordinate system (--crs)."
        )
    rows.drop(outside, "position out of range")
    return pd.DataFrame({"longitude": x.where(x <= 180, x - 360), "latitude": y})


def _animals(rows: Rows) -> pd.Series:
    if "animal" in rows.roles:
        return rows.text("animal")
    rows.assume("No column names the animal, so each file is one animal.")
    return rows.file_names()


def _altitudes(rows: Rows) -> pd.Series | float:
    if "altitude" not in rows.roles:
        return np.nan
    in_feet = unit_of(rows.roles["altitude"]) == "ft"
    rows.assume(f"'{rows.roles['altitude']}' is read in {'feet' if in_feet else 'metres'}.")
    metres = rows.numbers("altitude") * (_METRES_IN_A_FOOT if in_feet else 1)
    return cleaning.possible_altitudes(rows, metres)


def _with_calendar(covariates: pd.DataFrame, fixes: pd.DataFrame, zone: str) -> pd.DataFrame:
    local = fixes["time"].dt.tz_convert(zone).dt.tz_localize(None)
    southern = fixes["latitude"].groupby(fixes["animal"]).transform("median") < 0
    derived = {
        "year": local.dt.year,
        "season": pd.Series(_SEASONS[(local.dt.month // 3 + 2 * southern) % 4], local.index),
        "date": local.dt.normalize(),
        "hour": local.dt.hour,
    }
    names = list(covariates.columns)
    return covariates.assign(
        **{name: new.astype(str) for name, new in derived.items() if not find_column(name, names)}
    )


def _seasons(fixes: pd.DataFrame, covariates: pd.DataFrame) -> pd.Series | str:
    """Name each animal's runs of one season by the day on which they begin."""
    column = find_column("season", list(covariates.columns))
    if column is None:
        return "1"
    ordered = fixes.sort_values(["animal", "time"])
    keys = ordered[["animal"]].assign(season=covariates[column])
    another_year = ordered["time"].diff() > pd.Timedelta(days=183)
    begins = (keys != keys.shift()).any(axis=1) | another_year
    names = ordered["time"][begins].dt.strftime("%Y-%m-%d ") + keys["season"][begins]
    return names.reindex(ordered.index).ffill()
