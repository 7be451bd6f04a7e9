"""Shares of time, with their intervals."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from frontend.figures.style import INK, label, new_figure

_MOST_BARS = 40
_HOVER = "%{customdata[0]:.1%} (%{customdata[1]:.1%} to %{customdata[2]:.1%})"
_SHARE_AXIS = {"title": "Share of time", "tickformat": ".0%", "rangemode": "tozero"}


def draw_budget(shares: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    rows = shares.sort_values("share")
    figure = new_figure(110 + 34 * len(rows), xaxis=_SHARE_AXIS, yaxis={"type": "category"})
    return figure.add_bar(
        x=rows["share"],
        y=rows["state"].map(label),
        orientation="h",
        name="",
        marker_color=rows["state"].map(colours),
        **_intervals(rows, "error_x"),
    )


def draw_budget_by(budget: pd.DataFrame, group: str, colours: dict[str, str]) -> go.Figure:
    """Bars side by side or, where those would be too many, a strip of them for each state."""
    rows = budget[budget["group"] == group]
    strips = len(colours) if len(rows) > _MOST_BARS else 1
    figure = make_subplots(
        strips,
        shared_xaxes=True,
        vertical_spacing=0.2 / strips,
        figure=new_figure(340 + 90 * strips),
    )
    for position, (state, colour) in enumerate(colours.items()):
        own = rows[rows["state"] == state]
        figure.add_bar(
            x=own["level"].map(label),
            y=own["share"],
            name=label(state),
            marker_color=colour,
            row=position % strips + 1,
            col=1,
            **_intervals(own, "error_y"),
        )
        if strips > 1:
            figure.update_yaxes(title={"text": label(state), "font_size": 12}, row=position + 1)
    figure.update_yaxes(tickformat=".1~%", rangemode="tozero").update_xaxes(type="category")
    figure.update_xaxes(title=label(group), row=strips)
    if strips > 1:
        return figure.update_layout(showlegend=False, title="Share of time")
    return figure.update_yaxes(title="Share of time")


def _intervals(rows: pd.DataFrame, direction: str) -> dict[str, Any]:
    if "upper" not in rows:
        return {"customdata": rows["share"], "hovertemplate": "%{customdata:.1%}"}
    lengths = {"array": rows["upper"] - rows["share"], "arrayminus": rows["share"] - rows["lower"]}
    return {
        direction: {**lengths, "color": INK, "thickness": 1, "width": 2},
        "customdata": rows[["share", "lower", "upper"]].to_numpy(),
        "hovertemplate": _HOVER,
    }
