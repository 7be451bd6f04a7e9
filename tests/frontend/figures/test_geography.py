"""Land and sea, against places that any atlas has."""

import base64

import numpy as np
import pytest
import rasterio
import shapely

from frontend.figures.tracks.geography import Detail, Window, relief_picture, water


def is_water(rings, x, y):
    """By the even-odd rule, as a browser fills them."""
    parts = np.split(rings, np.flatnonzero(np.isnan(rings[:, 0])))
    points = [part[~np.isnan(part[:, 0])] for part in parts]
    return sum(shapely.contains_xy(shapely.Polygon(it), x, y) for it in points if len(it) > 3) % 2


@pytest.mark.parametrize(
    ("land", "sea", "reach"),
    [
        pytest.param(
            (-2.641, 56.078), (-2.641, 56.09), 2, id="the Bass Rock, which is 400 m across"
        ),
        pytest.param((6.55, 46.7), (6.55, 46.45), 1, id="Lake Geneva"),
        pytest.param((180.03, -16.83), (180.5, -17.6), 3, id="Taveuni, on the date line"),
        pytest.param((10, 25), (5, 38), 60, id="the Sahara and the Mediterranean"),
    ],
)
def test_land_and_water_lie_where_they_should(land, sea, reach):
    x, y = land
    window = Window(x - reach, y - reach / 2, x + reach, y + reach / 2)
    rings = water(window, Detail(reach / 500, window, (land,)))
    assert (is_water(rings, *land), is_water(rings, *sea)) == (0, 1)
    assert len(rings) < 20_000


@pytest.mark.filterwarnings("ignore:Dataset has no geotransform")
@pytest.mark.parametrize(
    "window", [Window(-30, 10, 25, 33), Window(-180, -90, 180, 90), Window(170, 12, 390, 35)]
)
def test_the_relief_has_sand_in_the_sahara_and_blue_in_the_atlantic(window):
    address, spanned = relief_picture(window)
    with (
        rasterio.MemoryFile(base64.b64decode(address.partition(",")[2])) as file,
        file.open() as it,
    ):
        red, _, blue = it.read().astype(int)

    def is_warm(x, y):
        column = (x - spanned.west) % 360 / (spanned.east - spanned.west) * red.shape[1]
        row = (spanned.north - y) / (spanned.north - spanned.south) * red.shape[0]
        return (red - blue)[int(row), int(column)] > 0

    assert (is_warm(-14.5, 21), is_warm(-19, 21)) == (True, False)
