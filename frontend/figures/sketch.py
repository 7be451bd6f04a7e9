"""A first look at a dataset, to see whether it was read rightly."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import colours_of, label, new_figure
from frontend.figures.timeline import draw_timeline
from tracks.gps.geodesy import unwrapped

_MOST_IN_THE_LEGEND = 14


def draw_fixes(fixes: pd.DataFrame) -> go.Figure:
    colours = colours_of(sorted(fixes["animal"].unique()))
    titles, stretch = ("x", "y"), 1.0
    if "longitude" in fixes:
        titles = ("Longitude (°)", "Latitude (°)")
        stretch = 1 / np.cos(np.radians(min(abs(fixes["latitude"].median()), 85)))
        fixes = fixes.assign(x=unwrapped(fixes["longitude"]), y=fixes["latitude"])
    figure = new_figure(
        380,
        xaxis={"title": titles[0]},
        yaxis={"title": titles[1], "scaleanchor": "x", "scaleratio": stretch},
        showlegend=len(colours) <= _MOST_IN_THE_LEGEND,
    )
    traces = [
        go.Scatter(
            x=own["x"],
            y=own["y"],
            mode="markers",
            name=label(animal),
            marker={"color": colours[animal], "size": 4},
        )
        for animal, own in fixes.groupby("animal")
    ]
    return figure.add_traces(traces)


def draw_bouts(bouts: pd.DataFrame, palette: list[str]) -> go.Figure:
    lines = bouts["observation"]
    if bouts["channel"].nunique() > 1:
        lines = lines + (", channel " + bouts["channel"]).where(bouts["channel"] != "", ", points")
    return draw_timeline(bouts.assign(line=lines, state=bouts["behaviour"]), colours_of(palette))
