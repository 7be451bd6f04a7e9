"""Adding the terrain and the ground's height to a dataset of fixes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from tracks.dataset import Dataset
from tracks.errors import InputError
from tracks.gps.geodesy import unwrapped
from tracks.gps.terrain import copernicus
from tracks.gps.terrain.rasters import Mosaic, Raster, Surface, geoid_m
from tracks.gps.terrain.slope_position import each_block, slope_position_m
from tracks.reading.sources import SourceFile

_MOST_BLOCKS_TO_FETCH = 1500
_PATCH_CELLS, _MOST_PATCHES = 70, 100
_FEWEST_STILL_FIXES = 20


def add_ground(dataset: Dataset, files: Sequence[SourceFile], download: bool) -> Dataset:
    """The dataset with the ground's height, terrain and relief, and altitudes over sea level.

    Later files take precedence over earlier ones, and all of them over downloaded tiles. Terrain
    that came in a column is kept.
    """
    fixes, notes = dataset.table, []
    blocks = list(each_block(fixes))
    tiles = copernicus.Tiles()
    if download and len(blocks) > _MOST_BLOCKS_TO_FETCH:
        raise InputError(
            "The tracks span too many terrain tiles to fetch. Trim them, or add a DEM."
        )
    surfaces: list[Surface] = [Raster(file.name, file.path) for file in reversed(files)]
    surface = Mosaic([*surfaces, tiles] if download else surfaces)

    longitude, latitude = fixes["longitude"].to_numpy(), fixes["latitude"].to_numpy()
    ground_m, terrain = np.empty((2, len(fixes)))
    for own, centre in blocks:
        ground_m[own] = surface.sample(longitude[own], latitude[own], 0)
        terrain[own] = slope_position_m(surface, longitude[own], latitude[own], centre)
    off = ~np.isfinite(ground_m)
    if off.all():
        raise InputError(
            "No fix lies on the elevation model. Check its area and coordinate system, and that "
            "longitude and latitude are not swapped."
        )
    ground_m[off] = terrain[off] = np.nan
    if off.any():
        notes.append(f"{off.sum():,} fixes lie off the elevation model, and have no terrain.")
    if near_edge := (np.isnan(terrain) & ~off).sum():
        notes.append(
            f"{near_edge:,} fixes lie within 13 km of the elevation model's edge, and have no "
            "terrain."
        )
    if download:
        notes.append("The tile server has no land here." if tiles.all_sea else copernicus.CREDIT)
    if "terrain" not in dataset.roles:
        fixes = fixes.assign(terrain=terrain)
        notes.append("The terrain is the hierarchical slope position, in metres.")

    # From here on, heights are above sea level, as the ground's are.
    shift_m, note = _to_sea_level(fixes, ground_m, dataset.height_datum)
    fixes = fixes.assign(altitude_m=fixes["altitude_m"] + shift_m, ground_m=ground_m)
    tiles.fetching = False
    return replace(
        dataset.with_frames(table=fixes),
        relief=_patches(surface, fixes),
        assumptions=[*dataset.assumptions, *notes, *filter(None, [note])],
    )


def _to_sea_level(
    fixes: pd.DataFrame, ground_m: np.ndarray, datum: str | None
) -> tuple[np.ndarray | float, str]:
    if datum in (None, "sea_level"):
        return 0.0, ""
    if datum == "ground":
        return ground_m, "The ground's elevation is added to the heights."
    geoid = geoid_m(fixes["longitude"].to_numpy(), fixes["latitude"].to_numpy())
    moved = (
        f"Heights are moved from the ellipsoid to sea level, by {-np.median(geoid):+.0f} m (EGM96)."
    )
    if datum == "ellipsoid":
        return -geoid, moved
    # A bird that stays put is on the ground or near it, which tells the datums apart.
    still = fixes[["longitude", "latitude"]].diff().abs().sum(axis=1, skipna=False) < 2e-4
    above_m = (fixes["altitude_m"] - ground_m)[still].dropna()
    if len(above_m) < _FEWEST_STILL_FIXES:
        return (
            0.0,
            "Heights are taken as above sea level. If they are not, say so (--height-datum).",
        )
    evidence = f"Birds that stay put lie {above_m.median():.0f} m above the ground. "
    if abs((above_m - geoid[above_m.index]).median()) < abs(above_m.median()):
        return -geoid, evidence + moved
    return 0.0, evidence + "Heights are taken as above sea level."


def _patches(surface: Surface, fixes: pd.DataFrame) -> pd.DataFrame:
    """A small grid of elevations around all the fixes (with blank names), and around each track."""
    tracks = list(fixes.groupby(["animal", "track"]))[:_MOST_PATCHES]
    patches = []
    for (animal, track), own in [(("", ""), fixes), *tracks]:
        axes = []
        for values in (unwrapped(own["longitude"]), own["latitude"]):
            margin = 0.05 * np.ptp(values) + 0.01
            axes.append(
                np.linspace(
                    values.min() - margin,
                    values.max() + margin,
                    _PATCH_CELLS * (1 if animal else 2),
                )
            )
        longitude, latitude = (axis.ravel() for axis in np.meshgrid(axes[0], axes[1].clip(-90, 90)))
        heights = surface.sample(longitude, latitude, 0)
        grid = {
            "longitude": longitude,
            "latitude": latitude,
            "elevation_m": np.where(np.isfinite(heights), heights, np.nan).round(1),
        }
        patches.append(pd.DataFrame({"animal": animal, "track": track, **grid}))
    return pd.concat(patches, ignore_index=True)
