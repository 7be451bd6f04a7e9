"""An area with few enough vertices to draw. Time is always counted in the area itself."""

import numpy as np
import shapely

from tracks.runs import begins_run

MOST_VERTICES = 10_000
_FINEST_CELLS, _COARSER_BY = 100_000, 1.5


def outline_of(area: str) -> str:
    """Both are well-known text. An area of few vertices is its own outline."""
    if area.count(",") < MOST_VERTICES:
        return area
    polygons = shapely.get_parts(shapely.from_wkt(area))
    rings, polygon_of = shapely.get_rings(polygons, return_index=True)
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    is_shell = begins_run(polygon_of)
    opens = begins_run(ring_of)

    # Of each run of vertices in one cell of a grid, the first is kept. Douglas and Peucker's
    # method would take quadratic time on a ragged edge, and lose the small polygons.
    cell = np.ptp(points, axis=0).max() / _FINEST_CELLS
    while True:
        cells = np.floor(points / cell)
        kept = opens | (cells != np.roll(cells, 1, axis=0)).any(axis=1)
        is_large = np.bincount(ring_of[kept]) > 2
        is_drawn = is_large & is_large[is_shell][polygon_of]
        kept &= is_drawn[ring_of]
        specks = np.unique(cells[opens][is_shell & ~is_large], axis=0) * cell
        if kept.sum() + is_drawn.sum() + 5 * len(specks) <= MOST_VERTICES:
            break
        cell *= _COARSER_BY

    parts = list(shapely.box(*specks.T, *(specks + cell).T))
    if is_drawn.any():
        drawn = shapely.linearrings(points[kept], indices=_renumbered(ring_of[kept]))
        parts.extend(shapely.polygons(drawn, indices=_renumbered(polygon_of[is_drawn])))
    return str(shapely.to_wkt(shapely.multipolygons(parts), rounding_precision=7))


def _renumbered(numbers: np.ndarray) -> np.ndarray:
    return np.unique(numbers, return_inverse=True)[1]
