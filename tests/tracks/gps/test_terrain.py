"""Terrain from rasters of a landscape that is known everywhere."""

import functools
import http.server
import threading

import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio

import tracks
from tests.tracks.gps.listening import unvisited_address
from tracks.gps.terrain.copernicus import tile_name
from tracks.gps.terrain.rasters import Raster, geoid_m

LOCAL = pyproj.Proj(proj="aeqd", ellps="WGS84", lon_0=8.25, lat_0=47.25)
LONGITUDES, LATITUDES = np.linspace(8.2, 8.3, 30), np.linspace(47.28, 47.22, 30)


def landscape(longitude, latitude):
    x, y = LOCAL(longitude, latitude)
    return 600 + 0.004 * x + 300 * np.exp(-(x**2 + y**2) / 2 / 3000**2)


def write_dem(path, bounds, size=(300, 300), crs=4326):
    to_map = pyproj.Transformer.from_crs(4326, crs, always_xy=True)
    transform = rasterio.transform.from_bounds(*to_map.transform_bounds(*bounds), *size)
    x, y = rasterio.transform.xy(transform, *np.mgrid[: size[1], : size[0]].reshape(2, -1))
    heights = landscape(*to_map.transform(x, y, direction="INVERSE")).reshape(size[::-1])
    with rasterio.open(path, "w", "GTiff", *size, 1, f"EPSG:{crs}", transform, "float32") as dem:
        dem.write(heights, 1)
    return path


@pytest.fixture
def read_with(tmp_path):
    def read_with(dem=None, height="height_above_msl", above_m=0, still=False, **options):
        places = (LONGITUDES, LATITUDES) if not still else np.full((30, 2), [8.25, 47.25]).T
        times = pd.date_range("2024-05-01", periods=30, freq="min")
        columns = {"time": times, "lon": places[0], "lat": places[1]}
        fixes = pd.DataFrame(columns | {height: landscape(*places) + above_m})
        fixes.to_csv(tmp_path / "fixes.csv", index=False)
        return tracks.read(tmp_path / "fixes.csv", dem=dem, options=tracks.ReadOptions(**options))

    return read_with


def plain_slope_position(longitude, latitude):
    x, y = LOCAL(longitude, latitude)
    east, north = (np.mgrid[:9, :9].reshape(2, -1) - 4) * 926.6 / 9
    total, own_cell = 0, landscape(*LOCAL(x + east, y + north, inverse=True)).mean()
    for size in range(3, 28, 4):
        east, north = (np.mgrid[:size, :size].reshape(2, -1) - size // 2) * 926.6
        window = landscape(*LOCAL(x + east, y + north, inverse=True))
        total += own_cell - window.mean()
    return total


@pytest.mark.parametrize(
    ("bounds", "size", "crs"),
    [
        ((7.9, 47.0, 8.6, 47.5), (300, 300), 4326),
        ((7.0, 46.0, 9.5, 48.0), (300, 240), 4326),
        ((7.9, 47.0, 8.6, 47.5), (500, 170), 2056),
    ],
    ids=["cropped", "wide and coarse", "projected with oblong cells"],
)
def test_terrain_is_the_same_whatever_the_raster(read_with, tmp_path, bounds, size, crs):
    fixes = read_with(write_dem(tmp_path / "dem.tif", bounds, size, crs)).table
    expected = np.vectorize(plain_slope_position)(LONGITUDES, LATITUDES)
    np.testing.assert_allclose(fixes["terrain"], expected, atol=0.05 * np.ptp(expected))
    np.testing.assert_allclose(fixes["ground_m"], landscape(LONGITUDES, LATITUDES), atol=8)


def test_fixes_off_the_raster_are_counted(read_with, tmp_path):
    dataset = read_with(write_dem(tmp_path / "dem.tif", (7.9, 47.0, 8.25, 47.5)))
    assert dataset.table["ground_m"].isna().tolist() == [False] * 15 + [True] * 15
    assert "15 fixes lie off the elevation model" in " ".join(dataset.assumptions)


@pytest.mark.parametrize(
    ("longitude", "latitude", "published_m"),
    [
        (-90.2208450, 38.6281550, -31.628),
        (-54.978886, -14.621217, -2.969),
        (102.448729, 46.874319, -43.575),
    ],
)
def test_the_geoid_matches_the_test_points_of_egm96(longitude, latitude, published_m):
    assert geoid_m(np.array([longitude]), np.array([latitude])) == pytest.approx(published_m, abs=1)


@pytest.mark.parametrize(
    ("height", "above_m"),
    [("height_above_msl", 0), ("height_above_ellipsoid", 48), ("altitude", 48), ("altitude", 0)],
)
def test_a_standing_bird_is_on_the_ground_in_any_datum(read_with, tmp_path, height, above_m):
    dem = write_dem(tmp_path / "dem.tif", (7.9, 47.0, 8.6, 47.5))
    fixes = read_with(dem, height, above_m, still=True).table
    np.testing.assert_allclose(fixes["altitude_m"], fixes["ground_m"], atol=3)


def test_a_file_that_is_no_geotiff_or_lies_elsewhere_is_refused(read_with, tmp_path):
    (tmp_path / "text.tif").write_text("<VRTDataset></VRTDataset>")
    with pytest.raises(tracks.InputError, match="not a GeoTIFF"):
        read_with(tmp_path / "text.tif")
    with pytest.raises(tracks.InputError, match="No fix lies on"):
        read_with(write_dem(tmp_path / "dem.tif", (9, 47, 10, 48)))


@pytest.fixture
def tile_server(tmp_path, monkeypatch):
    """Has one tile, and fails the first request for it. Yields the paths asked for."""
    name, asked = tile_name(8, 47), []
    (tmp_path / name).mkdir()
    write_dem(tmp_path / name / f"{name}.tif", (8, 47, 9, 48), (600, 600))

    class Flaky(http.server.SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if name in self.path and asked.count(self.path) == 1:
                self.send_error(503)
            else:
                super().do_GET()

    with http.server.HTTPServer(
        ("127.0.0.1", 0), functools.partial(Flaky, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.setenv("ETHOSTATE_TERRAIN_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ETHOSTATE_CACHE", str(tmp_path / "cache"))
        yield asked
        server.shutdown()


def test_tiles_are_fetched_only_if_asked_for_with_retries_and_once(read_with, tile_server):
    assert read_with().table["ground_m"].isna().all()
    assert tile_server == []
    for _ in range(2):
        fixes = read_with(download_terrain=True).table
        np.testing.assert_allclose(fixes["ground_m"], landscape(LONGITUDES, LATITUDES), atol=2)
    assert sum("N47_00_E008_00" in path for path in tile_server) == 2


def flat_raster(path, height_m, pixels, **layout):
    """Over a tenth of a degree. Without a height, no block is stored."""
    transform = rasterio.transform.from_bounds(8.2, 47.2, 8.3, 47.3, pixels, pixels)
    layout = {"tiled": True, "compress": "deflate", "sparse_ok": True} | layout
    with rasterio.open(
        path, "w", "GTiff", pixels, pixels, 1, "EPSG:4326", transform, "int16", **layout
    ) as raster:
        if height_m:
            raster.write(np.full((pixels, pixels), height_m, "int16"), 1)
    return path


def from_corner_to_corner(path, across_m=0):
    places = np.array([8.201, 8.299]), np.array([47.201, 47.299])
    return Raster(path.name, path).sample(*places, across_m)


def test_a_raster_cannot_take_its_overviews_from_another_file(tmp_path):
    secret = flat_raster(tmp_path / "secret.tif", 777, 3200)
    own = flat_raster(tmp_path / "dem.tif", 100, 6400)
    with unvisited_address(tmp_path) as address:
        for target in (secret, ":::BASE:::secret.tif", f"/vsicurl/{address}/secret.tif"):
            with rasterio.open(own, "r+") as raster:
                raster.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(target))
            with pytest.raises(tracks.InputError, match="overviews from another file"):
                from_corner_to_corner(own)


def test_the_files_beside_a_raster_are_not_read_but_its_own_overviews_are(tmp_path):
    own = flat_raster(tmp_path / "dem.tif", 100, 6400)
    flat_raster(tmp_path / "dem.tif.ovr", 777, 3200)
    with rasterio.open(flat_raster(tmp_path / "dem.tif.msk", 0, 6400), "r+") as mask:
        mask.update_tags(INTERNAL_MASK_FLAGS_1=2)
    (tmp_path / "dem.tif.aux.xml").write_text(
        '<PAMDataset><PAMRasterBand band="1"><Offset>500</Offset></PAMRasterBand></PAMDataset>'
    )
    np.testing.assert_allclose(from_corner_to_corner(own), 100)

    with rasterio.open(other := flat_raster(tmp_path / "other.tif", 100, 6400), "r+") as raster:
        raster.build_overviews([2])
    np.testing.assert_allclose(from_corner_to_corner(other), 100)


def test_heights_far_apart_on_a_huge_raster_come_from_their_own_pixels(tmp_path):
    path = flat_raster(tmp_path / "dem.tif", 0, 30_000, nodata=0)
    starts = np.array([0, 510, 29_996])
    with rasterio.open(path, "r+") as raster:
        for start in starts:
            slope = 100 + 10 * np.arange(4)[:, None] + np.arange(4)
            raster.write(slope.astype("int16"), 1, window=((start, start + 4),) * 2)
        places = raster.xy(np.r_[starts + 1.5, 9000], np.r_[starts + 1.25, 9000])
    heights = Raster("dem.tif", path).sample(*places, 0)
    np.testing.assert_allclose(heights, [116.25, 116.25, 116.25, np.nan], atol=1e-4)


def test_a_raster_that_would_cost_too_much_is_refused(tmp_path):
    with pytest.raises(tracks.InputError, match="over the limit of 2,000,000,000"):
        from_corner_to_corner(flat_raster(tmp_path / "fine.tif", 0, 46_000), across_m=900)
    one_tile = {"blockxsize": 16_000, "blockysize": 16_000}
    with pytest.raises(tracks.InputError, match="larger than the limit of 256 MB"):
        Raster("whole.tif", flat_raster(tmp_path / "whole.tif", 0, 16_000, **one_tile))
