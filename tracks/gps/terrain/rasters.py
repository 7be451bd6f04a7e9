"""Reading a GeoTIFF at any places, whatever its coordinate system and resolution."""

import math
import warnings
from pathlib import Path
from typing import Protocol

import numpy as np
import pyproj
import rasterio
import scipy.ndimage
from rasterio.windows import Window

from tracks.errors import InputError
from tracks.gps.geodesy import WGS84

# A window that would be wider than this is read at a coarser resolution.
_MOST_PIXELS = 3000
_PLAUSIBLE_M = (-11_500, 9000)
_FEET = ("ft", "foot", "feet", "us survey foot")


class Surface(Protocol):
    def sample(self, longitude: np.ndarray, latitude: np.ndarray, across_m: float) -> np.ndarray:
        """Heights, averaged over a square. NaN where there is no value; -inf beyond the edge."""


class Raster:
    def __init__(self, name: str, path: Path) -> None:
        self._name, self._path = name, path
        with self._open() as raster:
            if raster.crs is None or not (raster.crs.is_geographic or raster.crs.is_projected):
                raise InputError(f"{name} has no coordinate system. Export it again with one.")
            if raster.count > 1 and raster.dtypes[0] == "uint8":
                raise InputError(f"{name} is a picture. Choose a raster of elevations in metres.")
            self._to_map = pyproj.Transformer.from_crs(4326, raster.crs.to_wkt(), always_xy=True)
            self._to_pixels, self._shape = ~raster.transform, np.array(raster.shape)
            self._west = raster.bounds.left if raster.crs.is_geographic else None

    def _open(self) -> rasterio.DatasetReader:
        # Other formats, and the files beside this one, can point at further files and addresses.
        try:
            with warnings.catch_warnings(), rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR"):
                warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
                return rasterio.open(self._path.absolute(), driver="GTiff")
        except rasterio.errors.RasterioError as error:
            raise InputError(f"{self._name} is not a GeoTIFF. Export it as one.") from error

    def _pixels(self, longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
        """Rows and columns, with whole numbers at the pixels' edges."""
        x, y = map(np.array, self._to_map.transform(longitude.tolist(), latitude.tolist()))
        with np.errstate(invalid="ignore"):
            if self._west is not None:
                x = np.where(
                    (x < self._west) | (x > self._west + 360),
                    (x - self._west) % 360 + self._west,
                    x,
                )
            a, b, c, d, e, f = self._to_pixels[:6]
            return np.array([d * x + e * y + f, a * x + b * y + c])

    def sample(self, longitude: np.ndarray, latitude: np.ndarray, across_m: float) -> np.ndarray:
        pixels = self._pixels(longitude, latitude)
        inside = ((pixels >= 0) & (pixels <= self._shape[:, None])).all(axis=0)
        heights = np.full(len(longitude), -np.inf)
        if inside.any():
            spans = self._spans(longitude[inside].mean(), latitude[inside].mean(), across_m)
            heights[inside] = self._interpolate(pixels[:, inside], spans)
        return heights

    def _spans(self, longitude: float, latitude: float, across_m: float) -> np.ndarray:
        """How many rows and columns a square covers."""
        ends = WGS84.fwd([longitude] * 3, [latitude] * 3, [0, 0, 90], [0, 1, 1])[:2]
        corners = self._pixels(*map(np.array, ends))
        per_metre = np.hypot(*(corners[:, 1:] - corners[:, :1]).T)
        return np.asarray(np.clip(np.nan_to_num(per_metre) * across_m, 1, _MOST_PIXELS))

    def _interpolate(self, pixels: np.ndarray, spans: np.ndarray) -> np.ndarray:
        first = np.maximum(np.floor(pixels.min(axis=1) - spans - 1), 0).astype(int)
        end = np.minimum(np.ceil(pixels.max(axis=1) + spans + 1), self._shape).astype(int)
        shape = np.minimum(end - first, _MOST_PIXELS)
        zoom = shape / (end - first)
        cells = self._read(Window.from_slices(*zip(first, end, strict=True)), tuple(shape))
        known = (cells > _PLAUSIBLE_M[0]) & (cells < _PLAUSIBLE_M[1])
        odd_sizes = (spans * zoom // 2 * 2 + 1).astype(int)
        places = (pixels - first[:, None]) * zoom[:, None] - 0.5
        total, weight = (
            scipy.ndimage.map_coordinates(
                scipy.ndimage.uniform_filter(layer, odd_sizes, mode="nearest"),
                places,
                order=1,
                mode="nearest",
            )
            for layer in (np.where(known, cells, 0), known.astype(float))
        )
        return np.where(weight >= 0.5, total / np.maximum(weight, 0.5), math.nan)

    def _read(self, window: Window, shape: tuple[int, ...]) -> np.ndarray:
        try:
            with self._open() as raster:
                averaged = {"out_shape": shape, "resampling": rasterio.enums.Resampling.average}
                cells = raster.read(1, window=window, masked=True, **averaged).astype(float)
                unit = 0.3048 if (raster.units[0] or "").lower() in _FEET else 1
                return np.asarray(
                    (cells.filled(np.nan) * raster.scales[0] + raster.offsets[0]) * unit
                )
        except rasterio.errors.RasterioError as error:
            raise InputError(f"{self._name} is damaged. Export it again.") from error


class Mosaic:
    """Several surfaces, of which the first that has a value decides."""

    def __init__(self, surfaces: list[Surface]) -> None:
        self._surfaces = surfaces

    def sample(self, longitude: np.ndarray, latitude: np.ndarray, across_m: float) -> np.ndarray:
        heights = np.full(len(longitude), -np.inf)
        for surface in self._surfaces:
            if (open_ := ~np.isfinite(heights)).any():
                found = surface.sample(longitude[open_], latitude[open_], across_m)
                heights[open_] = np.where(found == -np.inf, heights[open_], found)
        return heights


def geoid_m(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """How far sea level lies above the WGS 84 ellipsoid, by EGM96."""
    grid = Raster("The geoid", Path(__file__).with_name("egm96_decimetres.tif"))
    return np.asarray(grid.sample(longitude, latitude, 0) / 10)
