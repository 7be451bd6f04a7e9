"""States on a circle, joined by arrows as wide as the transitions are likely."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import (
    PHONE,
    figure_width,
    label,
    new_figure,
    translucent,
    wrapped_label,
)

_ALONG = np.linspace(0, 1, 41)
_NODE_RADIUS = 0.16


def draw_transition_diagram(
    transitions: pd.DataFrame, budget: pd.DataFrame, colours: dict[str, str]
) -> go.Figure:
    hidden = {"visible": False, "fixedrange": True}
    reach = 1.75 if figure_width() > PHONE else 2
    figure = new_figure(
        min(460, figure_width()),
        showlegend=False,
        xaxis=hidden | {"range": [-reach, reach]},
        yaxis=hidden | {"range": [-1.4, 1.4], "scaleanchor": "x"},
    )
    modelled = {*transitions["from"], *transitions["to"]}
    colours = {state: colour for state, colour in colours.items() if state in modelled}
    # Points of the plane are complex numbers here.
    circle = 1j * np.exp(-2j * np.pi * np.arange(len(colours)) / len(colours))
    places = dict(zip(colours, circle, strict=True))
    figure.add_traces(
        [
            _arrow(row, places[row["from"]], places[row["to"]], colours[row["from"]])
            for _, row in transitions[transitions["shown"]].sort_values("probability").iterrows()
        ]
    )
    overall = budget[budget["group"] == "all"].set_index("state")["share"]
    shares = overall.reindex(list(colours), fill_value=0)
    sides = np.select([circle.real > 0.1, circle.real < -0.1], ["right", "left"], "center")
    levels = np.select([circle.imag > 0.5, circle.imag < -0.5], ["top", "bottom"], "middle")
    return figure.add_scatter(
        x=circle.real,
        y=circle.imag,
        mode="markers+text",
        name="",
        text=[wrapped_label(state, figure_width() / 6) for state in colours],
        textposition=[f"{level} {side}" for level, side in zip(levels, sides, strict=True)],
        textfont_size=14 if figure_width() > PHONE else 11,
        marker={"color": list(colours.values()), "size": 12 + 44 * np.sqrt(shares), "opacity": 1},
        customdata=shares,
        hovertemplate="%{customdata:.1%} of the time",
        cliponaxis=False,
    )


def _arrow(row: pd.Series, source: complex, target: complex, colour: str) -> go.Scatter:
    if source == target:
        path = source * (1 + 0.2j * (1 - np.exp(2j * np.pi * _ALONG)))
    else:
        # Each arrow bends to its own right, which keeps the two directions apart.
        path = source + (target - source) * (_ALONG - 0.35j * _ALONG * (1 - _ALONG))
    radius = min(_NODE_RADIUS, abs(target - source) / 3 or _NODE_RADIUS)
    path = path[(abs(path - source) > radius) & (abs(path - target) > radius)]
    probability = row["probability"]
    shade = translucent(colour, 0.35 + 0.6 * min(2 * probability, 1))
    head = {
        "symbol": "arrow",
        "angleref": "previous",
        "color": shade,
        "opacity": 1,
        "line_width": 0,
    }
    return go.Scatter(
        x=path.real.round(3),
        y=path.imag.round(3),
        mode="lines+markers",
        line={"color": shade, "width": 0.6 + 8 * probability},
        marker=head | {"size": [0] * (len(path) - 1) + [8 + 16 * probability]},
        hoverinfo="text",
        text=f"{label(row['from'])} → {label(row['to'])}: {probability:.3f} "
        f"({row['lower']:.3f} to {row['upper']:.3f})",
    )
