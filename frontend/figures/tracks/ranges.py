"""Ranges on a map."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import significant
from frontend.figures.style import INK, label, translucent
from frontend.figures.tracks.map_context import with_marks_on_top
from frontend.figures.tracks.track_map import Backdrop, frame_the_earth, new_map

_MOST_POINTS, _DETAIL, _OPACITIES = 4000, 1500, {95: 0.12, 50: 0.45}


def draw_ranges(
    ranges: pd.DataFrame, colours: Mapping[str, str], steps: pd.DataFrame, backdrop: Backdrop
) -> go.Figure:
    """`ranges` are rows of `range_outlines`, each with a `name`. The smallest lie on top."""
    import pyproj
    import shapely  # Slow to import.

    figure, shapes = new_map(), shapely.from_wkt(ranges["outline"])
    projection = pyproj.Proj(ranges["projection"].iloc[0])
    across_m = np.ptp(shapely.total_bounds(shapes).reshape(2, 2), axis=0).max()
    shapes = shapely.transform(
        shapely.orient_polygons(shapely.simplify(shapes, across_m / _DETAIL)),
        lambda xy: np.c_[projection(xy[:, 0], xy[:, 1], inverse=True)],
    )
    corners = pd.DataFrame(shapely.get_coordinates(shapes), columns=["longitude", "latitude"])
    points = steps.iloc[:: len(steps) // _MOST_POINTS + 1]
    view = frame_the_earth(figure, corners, backdrop)
    figure.add_scatter(
        x=view.near(points["longitude"]).to_numpy(np.float32),
        y=points["latitude"].to_numpy(np.float32),
        mode="markers",
        marker={"color": translucent(INK, 0.25), "size": 2.5},
        name="steps",
        hoverinfo="skip",
    )
    rows = ranges.assign(shape=shapes).sort_values("area_km2", ascending=False)
    for row in rows.to_dict("records"):
        rings = shapely.get_rings(shapely.get_parts(row["shape"]))
        x, y = np.concatenate([np.r_[ring.coords, [[np.nan] * 2]] for ring in rings]).T
        colour, name = colours[row["name"]], label(row["name"])
        figure.add_scatter(
            x=view.near(x),
            y=y,
            mode="lines",
            fill="toself",
            fillcolor=translucent(colour, _OPACITIES[row["percent"]]),
            line={"color": colour, "width": 1.5 if row["percent"] == 50 else 1},
            name=name,
            text=f"{name}, {row['percent']}%: {significant(row['area_km2'])} km²",
            hoverinfo="text",
            legendgroup=name,
            showlegend=row["percent"] == 50,
            legendrank=list(colours).index(row["name"]) + 1,
        )
    return with_marks_on_top(figure)
