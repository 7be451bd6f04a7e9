"""Tracks seen from above, coloured by state."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.paths import broken_line, project, runs_begin
from frontend.figures.style import label, new_figure


def draw_plan(track: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    steps, note = project(track)
    figure = new_figure(
        560,
        title=note,
        xaxis={"title": "East (km)"},
        yaxis={"title": "North (km)", "scaleanchor": "x"},
    )
    for state, colour in colours.items():
        own = steps[steps["state"] == state]
        # A bird that stands still draws no line, so each of its stays gets a dot.
        still = state == "perching"
        points = own[runs_begin(own)] if still else broken_line(own)
        figure.add_scatter(
            x=points["x"].astype("float32"),
            y=points["y"].astype("float32"),
            mode="markers" if still else "lines",
            name=label(state),
            line={"color": colour, "width": 1.6},
            marker={"color": colour, "size": 4},
            zorder=int(still),
            hoverinfo="name",
        )
    return figure
