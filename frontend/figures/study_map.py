"""Where the study took place, by season, drawn from the dataset alone."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from frontend.figures.paths import broken_line, thinned
from frontend.figures.style import INK, label, new_figure
from tracks.gps.geodesy import unwrapped

# Seasons are not states, and so have colours of their own.
_SEASONS = ("#332288", "#AA4499", "#44AA99", "#999933", "#882255", "#56B4E9")


def draw_study_map(track: pd.DataFrame, relief: pd.DataFrame | None, area: str | None) -> go.Figure:
    steps, note = thinned(track)
    middle = unwrapped(steps["longitude"]).mean()

    def near(longitude: pd.Series) -> pd.Series:
        return (longitude - middle + 180) % 360 - 180 + middle

    stretch = 1 / np.cos(np.radians(min(abs(steps["latitude"].median()), 85)))
    figure = new_figure(
        520,
        title=note,
        showlegend=True,
        xaxis={"title": "Longitude (°)"},
        yaxis={"title": "Latitude (°)", "scaleanchor": "x", "scaleratio": stretch},
    )
    if relief is not None:
        grid = relief.pivot_table("elevation_m", "latitude", "longitude", dropna=False)
        north, east = np.gradient(grid.to_numpy())
        shade = (east - north) / (np.nanstd(east - north) + 1e-9)
        figure.add_heatmap(
            x=near(grid.columns.to_series()),
            y=grid.index,
            z=shade.astype(np.float32),
            zmin=-3,
            zmax=3,
            zsmooth="best",
            colorscale=[[0, "#8d959e"], [1, "white"]],
            showscale=False,
            hoverinfo="skip",
        )
    places = {"x": near(steps["longitude"]), "y": steps["latitude"]}
    ends = {"end_x": near(steps["end_longitude"]), "end_y": steps["end_latitude"]}
    for position, (season, own) in enumerate(steps.assign(**places, **ends).groupby("season")):
        line, style = broken_line(own), {"color": _SEASONS[position % len(_SEASONS)], "width": 1.3}
        name = label(season or "tracks")
        figure.add_scatter(x=line["x"], y=line["y"], mode="lines", name=name, line=style)
    if area:
        outline = _outline(area)
        style = {"color": INK, "width": 2, "dash": "dot"}
        figure.add_scatter(
            x=near(outline[0]), y=outline[1], mode="lines", name="your area", line=style
        )
    return figure


def _outline(area: str) -> pd.DataFrame:
    import shapely  # Slow to import, and few datasets have an area.

    rings = shapely.get_rings(shapely.get_parts(shapely.from_wkt(area)))
    return pd.DataFrame([point for ring in rings for point in [*ring.coords, (np.nan, np.nan)]])
