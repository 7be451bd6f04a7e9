"""Distances, bearings and projections on the WGS 84 ellipsoid."""

import numpy as np
import pandas as pd
import pyproj

from tracks.errors import InputError

WGS84 = pyproj.Geod(ellps="WGS84")


def to_longitude_latitude(x: pd.Series, y: pd.Series, crs: str) -> tuple[pd.Series, pd.Series]:
    """Coordinates in `crs`, as degrees on WGS 84. An unknown system is an `InputError`."""
    import geopandas  # Slow to import, and only projected files need it.

    try:
        points = geopandas.GeoSeries.from_xy(x, y, index=x.index, crs=crs).to_crs("EPSG:4326")
    except pyproj.exceptions.ProjError as error:
        raise InputError(
            f"'{crs}' is not a coordinate system of the Earth. Give a code such as EPSG:32632."
        ) from error
    return points.x, points.y


def legs(points: pd.DataFrame, planar: bool = False) -> pd.DataFrame:
    """From each point to the next: metres, and the bearings on leaving and arriving, in radians."""
    longitude, latitude = points["longitude"], points["latitude"]
    if planar:
        east, north = -longitude.diff(-1), -latitude.diff(-1)
        bearing = np.arctan2(east, north)
        return pd.DataFrame(
            {"length_m": np.hypot(east, north), "leaving": bearing, "arriving": bearing}
        )
    leaving, back, length = WGS84.inv(
        longitude.to_numpy(),
        latitude.to_numpy(),
        longitude.shift(-1).to_numpy(),
        latitude.shift(-1).to_numpy(),
    )
    return pd.DataFrame(
        {"length_m": length, "leaving": np.radians(leaving), "arriving": np.radians(back) + np.pi},
        index=points.index,
    )


def along(
    points: pd.DataFrame, bearings: np.ndarray, metres: np.ndarray, planar: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Where one gets to from each point."""
    x, y = points["longitude"].to_numpy(), points["latitude"].to_numpy()
    if planar:
        return x + metres * np.sin(bearings), y + metres * np.cos(bearings)
    return WGS84.fwd(x, y, np.degrees(bearings), metres)[:2]


def distances_m(points: pd.DataFrame, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between the points at two lists of positions."""
    longitude, latitude = points["longitude"].to_numpy(), points["latitude"].to_numpy()
    ends = (longitude[first], latitude[first], longitude[second], latitude[second])
    # pyproj takes an array of one for a scalar, but leaves lists alone.
    return np.array(WGS84.inv(*(end.tolist() for end in ends))[2])


def unwrapped(longitude: pd.Series) -> pd.Series:
    """From 0 to 360 if that keeps places on both sides of the date line together."""
    return longitude % 360 if np.ptp(longitude % 360) + 1 < np.ptp(longitude) else longitude


def local_projection(points: pd.DataFrame) -> pyproj.Proj:
    """To metres east and north of the points' centre; azimuthal and equidistant."""
    turn = np.exp(1j * np.radians(points["longitude"])).mean()
    return pyproj.Proj(
        proj="aeqd", ellps="WGS84", lon_0=np.angle(turn, deg=True), lat_0=points["latitude"].mean()
    )
