import numpy as np
import pytest
import shapely

from tracks.gps.areas.outlines import MOST_VERTICES, outline_of

DISC = shapely.Point(8, 47).buffer(1, 10_000)
HOLE, SLIVER = shapely.box(7.9, 46.9, 8.1, 47.1), shapely.box(10, 47, 10.00001, 48)
CORNERS = np.mgrid[:70, :70].reshape(2, -1) / 70


@pytest.mark.parametrize(
    ("area", "within"),
    [
        (DISC.difference(HOLE).union(SLIVER), 0.003),
        # There is room for 2,000 squares: 30 to 45 a side.
        (shapely.multipolygons(shapely.box(*CORNERS, *CORNERS + 0.001)), 2**0.5 / 30),
    ],
    ids=["a long edge with a hole", "many small parts"],
)
def test_an_outline_is_small_and_looks_like_its_area(area, within):
    outline = shapely.from_wkt(outline_of(area.wkt))
    assert shapely.get_num_coordinates(outline) <= MOST_VERTICES
    for one, other in [(area, outline), (outline, area)]:
        edges = shapely.STRtree(shapely.get_parts(other.boundary))
        points = shapely.points(shapely.get_coordinates(one))
        some = np.r_[points[::23], points[-12:]]
        assert edges.query_nearest(some, return_distance=True)[1].max() < within


def test_a_plain_area_is_its_own_outline():
    area = shapely.Point(8, 47).buffer(1).wkt
    assert outline_of(area) == area
