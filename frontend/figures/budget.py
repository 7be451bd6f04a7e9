"""Shares of time, with their intervals."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from frontend.figures.style import INK, label, new_figure, new_panels

_MOST_BARS = 40
_HOVER = "%{customdata[0]:.1%} (%{customdata[1]:.1%} to %{customdata[2]:.1%})"
_SHARE_AXIS = {"title": "Share of time", "tickformat": ".0%", "rangemode": "tozero"}


def draw_budget(
    shares: pd.DataFrame, colours: dict[str, str], own: pd.DataFrame | None = None
) -> go.Figure:
    """`own` has each `animal`'s `share` of each `state`, to be shown as dots."""
    rows = shares.sort_values("share")
    figure = new_figure(110 + 34 * len(rows), xaxis=_SHARE_AXIS, yaxis={"type": "category"})
    figure.add_bar(
        x=rows["share"],
        y=rows["state"].map(label),
        orientation="h",
        name="",
        marker_color=rows["state"].map(colours),
        **_intervals(rows, "error_x"),
    )
    if own is not None and len(own):
        figure.update_traces(marker_opacity=0.75)
        figure.add_trace(_dots(own, own["state"]))
    return figure.update_layout(showlegend=False)


def draw_estimates(
    estimates: pd.DataFrame, own: pd.DataFrame, colours: dict[str, str]
) -> go.Figure:
    """A panel for each state, with each group's estimate over its animals' `own` shares."""
    states, groups = estimates["state"].unique(), estimates["group"].nunique()
    figure, panels = new_panels(list(states), 120 + (36 if groups <= 12 else 22) * groups)
    for panel, state in zip(panels, states, strict=True):
        rows, animals = (it[it["state"] == state] for it in (estimates, own))
        if len(animals):
            figure.add_trace(_dots(animals, animals["group"]), **panel)
        figure.add_scatter(
            x=rows["share"],
            y=rows["group"].map(label),
            mode="markers",
            name="",
            marker={"color": colours[state], "size": 11, "line": {"color": INK, "width": 1}},
            zorder=1,
            **_intervals(rows, "error_x"),
            **panel,
        )
        figure.update_yaxes(showticklabels=panel["col"] == 1, **panel)
    figure.update_xaxes(title="Share of time", tickformat=".1~%", title_standoff=4)
    figure.update_yaxes(
        type="category",
        categoryarray=[label(it) for it in estimates["group"].unique()],
        range=[groups - 0.5, -0.5],
        dtick=1,
    )
    return figure.update_layout(showlegend=False)


def _dots(own: pd.DataFrame, lines: pd.Series) -> go.Box:
    """A box plot with no box, because it can scatter its points across a category."""
    return go.Box(
        x=own["share"],
        y=lines.map(label),
        text=own["animal"].map(label),
        orientation="h",
        name="",
        boxpoints="all",
        pointpos=0,
        jitter=0.8,
        width=0.7,
        hoveron="points",
        hovertemplate="%{text}: %{x:.1%}",
        fillcolor="rgba(0,0,0,0)",
        line={"width": 0},
        marker={"color": INK, "size": 5, "opacity": 0.35},
    )


def draw_budget_by(
    budget: pd.DataFrame, group: str, colours: dict[str, str], title: str
) -> go.Figure:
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
    figure.update_xaxes(title=label(title), row=strips)
    if strips > 1:
        return figure.update_layout(showlegend=False, title="Share of time")
    return figure.update_yaxes(title="Share of time")


def _intervals(rows: pd.DataFrame, direction: str) -> dict[str, object]:
    if "upper" not in rows:
        return {"customdata": rows["share"], "hovertemplate": "%{customdata:.1%}"}
    lengths = {"array": rows["upper"] - rows["share"], "arrayminus": rows["share"] - rows["lower"]}
    return {
        direction: {**lengths, "color": INK, "thickness": 1, "width": 2},
        "customdata": rows[["share", "lower", "upper"]].to_numpy(),
        "hovertemplate": _HOVER,
    }
