"""A first look at a dataset, to see whether it was read rightly."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import colours_of, label, new_figure
from frontend.figures.timeline import draw_timeline
from frontend.figures.tracks.map_context import with_marks_on_top
from frontend.figures.tracks.track_map import Backdrop, frame_the_earth, new_map
from tracks.readers import reader_for

_MOST_IN_THE_LEGEND = 14


def draw_sketch(
    kind: str, rows: pd.DataFrame, palette: Sequence[str], homes: pd.DataFrame | None = None
) -> go.Figure:
    """In the chart that the kind's reader asks for."""
    match reader_for(kind).sketch.chart:
        case "map":
            return _draw_map(rows, homes)
        case "timeline":
            return _draw_bouts(rows, list(palette))
        case "series":
            return _draw_series(rows)


def _draw_series(rows: pd.DataFrame) -> go.Figure:
    _, across, up = rows.columns
    figure = new_figure(380, xaxis={"title": label(across)}, yaxis={"title": label(up)})
    return _with_points(figure, rows, across, up)


def _draw_map(fixes: pd.DataFrame, homes: pd.DataFrame | None) -> go.Figure:
    figure = new_map()
    if "longitude" in fixes:
        view = frame_the_earth(figure, fixes, Backdrop(homes=homes))
        fixes = fixes.assign(x=view.near(fixes["longitude"]), y=fixes["latitude"])
    else:
        figure.update_layout(xaxis_title="x", yaxis={"title": "y", "scaleanchor": "x"})
    return with_marks_on_top(_with_points(figure, fixes, "x", "y"))


def _with_points(figure: go.Figure, rows: pd.DataFrame, across: str, up: str) -> go.Figure:
    colours = colours_of(sorted(rows["animal"].unique()))
    figure.update_layout(showlegend=len(colours) <= _MOST_IN_THE_LEGEND)
    traces = [
        go.Scatter(
            x=own[across],
            y=own[up],
            mode="markers",
            name=label(animal),
            marker={"color": colours[animal], "size": 4},
        )
        for animal, own in rows.groupby("animal")
    ]
    return figure.add_traces(traces)


def _draw_bouts(bouts: pd.DataFrame, palette: list[str]) -> go.Figure:
    lines = bouts["observation"]
    if bouts["channel"].nunique() > 1:
        lines = lines + (", channel " + bouts["channel"]).where(bouts["channel"] != "", ", points")
    return draw_timeline(bouts.assign(line=lines, state=bouts["behaviour"]), colours_of(palette))
