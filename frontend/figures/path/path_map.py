"""A path from above, with its uncertainty, over the fixes."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.models.path.regions import outlines_m
from frontend.figures.path.marks import fix_marks, thinned, thinning_note, with_breaks
from frontend.figures.style import label, translucent
from frontend.figures.tracks.track_map import METRES_IN_A_DEGREE, Backdrop, frame_the_earth, new_map

_MOST_REGIONS, _POINTS_IN_A_REGION = 400, 21


def draw_path_map(
    path: pd.DataFrame, fixes: pd.DataFrame, colours: dict[str, str], backdrop: Backdrop
) -> go.Figure:
    figure = new_map(title=thinning_note(path, fixes))
    view = frame_the_earth(figure, path, backdrop)
    path = path.assign(longitude=view.near(path["longitude"]))
    for animal, own in thinned(path, _MOST_REGIONS).groupby("animal", sort=False):
        figure.add_scatter(
            **_regions(own),
            mode="none",
            fill="toself",
            fillcolor=translucent(colours[animal], 0.16),
            legendgroup=label(animal),
            showlegend=False,
            hoverinfo="skip",
        )
    figure.add_traces(fix_marks(view.near(fixes["longitude"]), fixes["latitude"], fixes, True))
    for animal, own in thinned(path).groupby("animal", sort=False):
        figure.add_scatter(
            x=with_breaks(own["longitude"], own["segment"]),
            y=with_breaks(own["latitude"], own["segment"]),
            mode="lines",
            line={"color": colours[animal], "width": 1.4},
            name=label(animal),
            legendgroup=label(animal),
            hoverinfo="name",
        )
    return figure


def _regions(path: pd.DataFrame) -> dict[str, np.ndarray]:
    east_m, north_m = outlines_m(path, _POINTS_IN_A_REGION)
    longitude, latitude = (path[[name]].to_numpy() for name in ("longitude", "latitude"))
    x = longitude + east_m / METRES_IN_A_DEGREE / np.cos(np.radians(latitude.clip(-89.9, 89.9)))
    y, breaks = latitude + north_m / METRES_IN_A_DEGREE, np.full((len(path), 1), np.nan)
    return {"x": np.hstack([x, breaks]).ravel(), "y": np.hstack([y, breaks]).ravel()}
