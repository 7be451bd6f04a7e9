"""Hierarchical slope position: how far a place stands above its surroundings, at many scales.

It is the sum, over square windows of 3, 7, ..., 27 cells, of a cell's elevation less the window's
mean, in metres. Cells are those of the paper's 30-arc-second grid from north to south, whatever the
raster's own, and lie on a lattice that depends only on the place.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyproj
import scipy.ndimage

from tracks.gps.terrain.rasters import Surface

CELL_M = 926.6
WINDOWS = range(3, 28, 4)
_BLOCK_DEG = 0.5


def each_block(points: pd.DataFrame) -> Iterator[tuple[np.ndarray, tuple[float, float]]]:
    """The positions of the points in each half degree, and its centre."""
    corners = (points[["longitude", "latitude"]] // _BLOCK_DEG).groupby(["longitude", "latitude"])
    for (west, south), positions in corners.indices.items():
        yield positions, ((west + 0.5) * _BLOCK_DEG, min((south + 0.5) * _BLOCK_DEG, 90))


def slope_position_m(
    surface: Surface, longitude: np.ndarray, latitude: np.ndarray, centre: tuple[float, float]
) -> np.ndarray:
    """NaN where the widest window passes the raster's edge, so that a crop changes no value."""
    local = pyproj.Proj(proj="aeqd", ellps="WGS84", lon_0=centre[0], lat_0=centre[1])
    cells = np.array(local(longitude.tolist(), latitude.tolist())) / CELL_M
    margin = WINDOWS[-1] // 2
    first, last = np.floor(cells.min(axis=1)) - margin, np.floor(cells.max(axis=1)) + 1 + margin
    lattice = np.mgrid[first[0] : last[0] + 1, first[1] : last[1] + 1] * CELL_M
    places = local(lattice[0].ravel(), lattice[1].ravel(), inverse=True)
    heights = surface.sample(places[0], places[1], CELL_M).reshape(lattice.shape[1:])

    known = np.isfinite(heights)
    values = np.where(known, heights, 0)
    position = np.zeros_like(values)
    usable = known & ~scipy.ndimage.maximum_filter(heights == -np.inf, WINDOWS[-1])
    for size in WINDOWS:
        # Holes and seas without values are left out of the mean, unless they are most of it.
        share = scipy.ndimage.uniform_filter(known.astype(float), size)
        position += values - scipy.ndimage.uniform_filter(values, size) / np.maximum(share, 0.1)
        usable &= share >= 0.4
    position[~usable] = np.nan
    return np.asarray(scipy.ndimage.map_coordinates(position, cells - first[:, None], order=1))
