"""Copernicus GLO-90 tiles, fetched as needed. Asking for one reveals a place to a degree."""

import hashlib
import os
import tempfile
from pathlib import Path

import numpy as np
import urllib3

from tracks.caches import cache_folder
from tracks.errors import InputError
from tracks.gps.terrain.rasters import Raster

DEFAULT_ADDRESS = "https://copernicus-dem-90m.s3.amazonaws.com"
CREDIT = (
    "Elevations are from Copernicus WorldDEM-90, © DLR e.V. 2010-2014 and © Airbus Defence and "
    "Space GmbH 2014-2018, provided under COPERNICUS by the European Union and ESA."
)
_RETRIES = urllib3.Retry(total=4, backoff_factor=0.5, status_forcelist=[429, 500, 502, 503, 504])


def tile_name(west: int, south: int) -> str:
    """The server's name for the tile with this south-west corner, in whole degrees."""
    latitude = f"{'N' if south >= 0 else 'S'}{abs(south):02}_00"
    return f"Copernicus_DSM_COG_30_{latitude}_{'E' if west >= 0 else 'W'}{abs(west):03}_00_DEM"


class Tiles:
    """A surface. With `fetching` off, it answers only from the tiles that it has already."""

    def __init__(self) -> None:
        self.fetching = True
        self._address = (os.environ.get("ETHOSTATE_TERRAIN_URL") or DEFAULT_ADDRESS).rstrip("/")
        source = hashlib.sha256(self._address.encode()).hexdigest()[:12]
        self._folder = cache_folder() / "terrain" / source
        self._tiles: dict[str, Raster | None] = {}

    @property
    def all_sea(self) -> bool:
        return not any(self._tiles.values())

    def sample(self, longitude: np.ndarray, latitude: np.ndarray, across_m: float) -> np.ndarray:
        longitude = (longitude + 180) % 360 - 180
        corners, which = np.unique(
            np.floor(longitude) + 1j * np.floor(latitude), return_inverse=True
        )
        heights = np.full(len(longitude), -np.inf)
        for position, corner in enumerate(corners):
            name, own = tile_name(int(corner.real), int(corner.imag)), which == position
            if self.fetching and name not in self._tiles:
                self._tiles[name] = self._fetch(name)
            if tile := self._tiles.get(name):
                # Tiles stop half a pixel short of their southern and eastern edges.
                east = np.minimum(
                    longitude[own],
                    corner.real + 1 - 1 / 2400 / max(np.cos(np.radians(corner.imag)) / 2, 0.09),
                )
                heights[own] = tile.sample(
                    east, np.maximum(latitude[own], corner.imag + 1 / 2000), across_m
                )
            elif name in self._tiles:
                heights[own] = 0
        return heights

    def _fetch(self, name: str) -> Raster | None:
        """None for the open sea, which has no tile."""
        path = self._folder / f"{name}.tif"
        if not path.exists():
            try:
                response = urllib3.request(
                    "GET", f"{self._address}/{name}/{name}.tif", retries=_RETRIES, timeout=60
                )
                if response.status == 404:
                    return None
                if response.status != 200:
                    raise urllib3.exceptions.HTTPError(f"status {response.status}")
            except urllib3.exceptions.HTTPError as error:
                raise InputError(
                    f"The terrain could not be fetched from {self._address} ({error}). Try again "
                    "later, or add an elevation model of your own (--dem FILE)."
                ) from error
            self._keep(path, response.data)
        return Raster(path.name, path)

    def _keep(self, path: Path, data: bytes) -> None:
        """Only a whole, readable tile takes its place in the cache."""
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._folder) as folder:
            (draft := Path(folder) / path.name).write_bytes(data)
            Raster(f"What {self._address} sent as {path.name}", draft)
            draft.replace(path)
