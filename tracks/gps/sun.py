"""Day, twilight and night, from the height of the sun."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

_LEVELS = pd.array(["night", "twilight", "day"], dtype="str")
# The elevations of the sun's centre at the end of civil twilight, and at sunset as almanacs give
# it: with the upper edge on the horizon, after refraction.
_LIMITS_DEG = (-6, -50 / 60)
_J2000 = pd.Timestamp("2000-01-01 12:00", tz="UTC")


def light_at(instants: pd.Series, longitude: pd.Series, latitude: pd.Series) -> pd.Series:
    """`day`, `twilight` or `night` at sea level. No sunrise is sought, so the poles are no case."""
    levels = np.digitize(sun_elevation_deg(instants, longitude, latitude), _LIMITS_DEG)
    return pd.Series(_LEVELS.take(levels), instants.index)


def sun_elevation_deg(
    instants: pd.Series, longitude: pd.Series, latitude: pd.Series
) -> NDArray[np.float64]:
    """Of its centre, without refraction, to about 0.02°.

    sin(elevation) = sin(latitude) sin(declination) + cos(latitude) cos(declination) cos(hour angle)
    """
    days = ((instants - _J2000) / pd.Timedelta(days=1)).to_numpy()
    # The sun's place among the stars changes slowly, so it is worked out once a day.
    knots = np.arange(np.floor(days.min()), days.max() + 1)
    declination, ahead = (np.interp(days, knots, it) for it in _declination_and_lead(knots))
    hour_angle = 2 * np.pi * (days - np.floor(days)) + np.radians(longitude.to_numpy()) + ahead
    # Single precision is ample, and several times as fast.
    north, tilt, turn = (
        it.astype(np.float32) for it in (np.radians(latitude.to_numpy()), declination, hour_angle)
    )
    sine = np.sin(north) * np.sin(tilt) + np.cos(north) * np.cos(tilt) * np.cos(turn)
    return np.asarray(np.degrees(np.arcsin(sine.clip(-1, 1))), dtype=np.float64)


def _declination_and_lead(
    days: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """In radians, by the almanacs' short formulas. The lead is the equation of time."""
    mean_longitude = np.radians(280.460 + 0.9856474 * days)
    anomaly = np.radians(357.528 + 0.9856003 * days)
    ecliptic = mean_longitude + np.radians(1.915 * np.sin(anomaly) + 0.020 * np.sin(2 * anomaly))
    obliquity = np.radians(23.439 - 4e-7 * days)
    ascension = np.arctan2(np.cos(obliquity) * np.sin(ecliptic), np.cos(ecliptic))
    lead = (mean_longitude - ascension + np.pi) % (2 * np.pi) - np.pi
    return np.arcsin(np.sin(obliquity) * np.sin(ecliptic)), lead
