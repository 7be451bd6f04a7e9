"""Parts of steps in a band or an area, against points strewn along them."""

import numpy as np
import pandas as pd
import pytest
import shapely

from analysis.sequences.exposure import parts_inside, share_in_band, shares_of_time
from analysis.sequences.timelines import DATE, Circumstances


@pytest.mark.parametrize("middle", [8, 180])
def test_time_in_the_band_and_the_area_matches_a_fine_grid(middle):
    rng, along = np.random.default_rng(0), np.linspace(0, 1, 4001)
    ends, heights = rng.uniform(-1, 1, (2, 2, 60)), rng.uniform(0, 300, (60, 2))
    ends[1, :, 0], heights[1] = ends[0, :, 0], 100
    ring = shapely.Point(0, 0).buffer(0.8).difference(shapely.Point(0, 0).buffer(0.3))
    x, y = ends[0, ..., None] + (ends[1] - ends[0])[..., None] * along
    z = heights[:, :1] + np.diff(heights) * along
    expected = (shapely.contains_xy(ring, x, y) & (z > 30) & (z < 180)).mean(axis=1)

    def placed(points):
        return np.c_[(points[:, 0] + middle + 180) % 360 - 180, points[:, 1]]

    columns = ["longitude", "latitude", "end_longitude", "end_latitude"]
    steps = pd.DataFrame(np.hstack([placed(end.T) for end in ends]), columns=columns)
    step, enters, leaves = parts_inside(steps, shapely.transform(ring, placed)).to_numpy().T
    step = step.astype(int)
    shares = share_in_band(heights[step], (30, 180), enters, leaves)
    np.testing.assert_allclose(np.bincount(step, shares, 60), expected, atol=1e-3)


def test_steps_through_corners_along_edges_and_across_a_ragged_edge_are_cut_exactly():
    rng = np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, 3000, endpoint=False)
    ragged = 10 + rng.uniform(1, 3, (3000, 1)) * np.c_[np.cos(angles), np.sin(angles)]
    frame = shapely.box(1, 1, 5, 5).difference(shapely.box(2, 2, 3, 4))
    area = shapely.MultiPolygon([frame, shapely.box(5, 5, 6, 6), shapely.Polygon(ragged)])
    ends = np.r_[rng.integers(0, 7, (400, 4)), rng.uniform(7, 13, (40, 4))]
    ends = ends[(ends[:, :2] != ends[:, 2:]).any(axis=1)]
    steps = pd.DataFrame(ends, columns=["longitude", "latitude", "end_longitude", "end_latitude"])
    inside, lines = parts_inside(steps, area), shapely.linestrings(ends.reshape(-1, 2, 2))
    np.testing.assert_allclose(
        np.bincount(inside["step"], inside["leaves"] - inside["enters"], len(steps)),
        shapely.length(shapely.intersection(lines, area)) / shapely.length(lines),
        atol=1e-9,
    )


def test_the_populations_exposure_weighs_birds_equally_and_holds_its_truth():
    rng, birds = np.random.default_rng(0), np.repeat(np.arange(8), [400] + [40] * 7)
    columns = pd.DataFrame({"animal": birds.astype(str), "track": birds.astype(str), DATE: 0})
    design, covered = Circumstances(columns, "track", {}, frozenset()).design(), []
    for _ in range(150):
        own = rng.beta(2, 18, 8)
        table = shares_of_time(
            design, birds, np.ones(len(birds)), own[birds, None], np.zeros((9, 1))
        )
        np.testing.assert_allclose(table["share"], [own.mean(), *own])
        covered.append(table.loc[0, "share_lower"] < 0.1 < table.loc[0, "share_upper"])
    assert 0.91 <= np.mean(covered) <= 0.99
