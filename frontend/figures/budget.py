"""Shares of time, with their intervals."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import INK, label, new_figure

_MOST_BARS = 40
_HOVER = "%{customdata[0]:.1%} (%{customdata[1]:.1%} to %{customdata[2]:.1%})"
_SHARE_AXIS = {"title": "Share of time", "tickformat": ".0%", "rangemode": "tozero"}


def draw_budget(budget: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    rows = budget[budget["group"] == "all"].sort_values("share")
    figure = new_figure(110 + 34 * len(rows), xaxis=_SHARE_AXIS, yaxis={"type": "category"})
    return figure.add_bar(
        x=rows["share"],
        y=rows["state"].map(label),
        orientation="h",
        name="",
        marker_color=rows["state"].map(colours),
        **_intervals(rows, "error_x", INK),
    )


def draw_budget_by(budget: pd.DataFrame, group: str, colours: dict[str, str]) -> go.Figure:
    rows = budget[budget["group"] == group]
    figure = new_figure(
        440,
        xaxis={"type": "category", "title": label(group)},
        yaxis=_SHARE_AXIS,
        scattermode="group",
        scattergap=0.5,
    )
    for state, colour in colours.items():
        own = rows[rows["state"] == state]
        trace = {"x": own["level"].map(label), "y": own["share"], "name": label(state)}
        if len(rows) <= _MOST_BARS:
            figure.add_bar(**trace, marker_color=colour, **_intervals(own, "error_y", INK))
        else:
            marks = {"mode": "markers", "marker_color": colour}
            figure.add_scatter(**trace, **marks, **_intervals(own, "error_y", colour))
    return figure


def _intervals(rows: pd.DataFrame, direction: str, colour: str) -> dict[str, Any]:
    lengths = {"array": rows["upper"] - rows["share"], "arrayminus": rows["share"] - rows["lower"]}
    return {
        direction: {**lengths, "color": colour, "thickness": 1.2, "width": 3 * (colour == INK)},
        "customdata": rows[["share", "lower", "upper"]].to_numpy(),
        "hovertemplate": _HOVER,
    }
