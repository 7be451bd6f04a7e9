"""Survival and hazard in each state: the model's, with bands, over what was observed."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import INK, label, new_panels, translucent

_LOG_AXIS = {"type": "log", "dtick": 1, "exponentformat": "power", "minexponent": 4}


def draw_survival(
    curves: pd.DataFrame, observed: pd.DataFrame, colours: dict[str, str]
) -> go.Figure:
    by_state = dict(list(curves[curves["curve"] == "survival"].groupby("from")))
    steps = observed[observed["curve"] == "kaplan_meier"]
    figure, panels = new_panels(list(by_state))
    for position, (state, fitted) in enumerate(by_state.items()):
        seen, panel = steps[steps["from"] == state], panels[position]
        # A logarithmic axis has no zero, so the steps start where the fitted curve does.
        start_s = fitted["time_s"].min()
        figure.add_scatter(
            x=np.r_[start_s, seen["time_s"].clip(lower=start_s)],
            y=np.r_[1, seen["value"]],
            mode="lines",
            line={"color": INK, "width": 1, "shape": "hv"},
            name="observed (Kaplan-Meier)",
            legendgroup="observed",
            showlegend=position == 0,
            hovertemplate="%{y:.3f} at %{x:.3~r} s",
            **panel,
        )
        for trace in _curve_with_band(fitted, colours[state], "model", listed=False):
            figure.add_trace(trace, **panel)
    figure.update_yaxes(range=[0, 1.02]).update_yaxes(title="Share still in the state", col=1)
    return _with_time_axes(figure)


def draw_hazards(
    curves: pd.DataFrame, observed: pd.DataFrame, colours: dict[str, str]
) -> go.Figure:
    by_state = dict(list(curves[curves["curve"] == "hazard"].groupby("from")))
    rates = observed[observed["curve"] == "hazard"]
    figure, panels = new_panels([f"from {state}" for state in by_state])
    listed: set[str] = set()
    for panel, (state, exits) in zip(panels, by_state.items(), strict=True):
        for target, fitted in exits.groupby("to"):
            name, colour = f"to {label(target)}", colours[target]
            seen = rates[(rates["from"] == state) & (rates["to"] == target)]
            dots = go.Scatter(
                x=seen["time_s"],
                y=seen["value"],
                mode="markers",
                marker={"color": colour, "size": 5},
                name=name,
                legendgroup=name,
                showlegend=False,
                hovertemplate="observed %{y:.3~r} a second",
            )
            traces = [*_curve_with_band(fitted, colour, name, target not in listed), dots]
            figure.add_traces(traces, rows=panel["row"], cols=panel["col"])
            listed.add(target)
    figure.update_yaxes(_LOG_AXIS).update_yaxes(title="Exits a second", col=1)
    return _with_time_axes(figure)


def _curve_with_band(fitted: pd.DataFrame, colour: str, name: str, listed: bool) -> list[Any]:
    times = fitted["time_s"].to_numpy(np.float32)
    band = go.Scatter(
        x=np.r_[times, times[::-1]],
        y=np.r_[fitted["upper"], fitted["lower"][::-1]].astype(np.float32),
        mode="none",
        fill="toself",
        fillcolor=translucent(colour, 0.2),
        legendgroup=name,
        showlegend=False,
        hoverinfo="skip",
    )
    line = go.Scatter(
        x=times,
        y=fitted["median"].to_numpy(np.float32),
        mode="lines",
        line={"color": colour, "width": 2},
        name=name,
        legendgroup=name,
        showlegend=listed,
        hovertemplate="%{y:.3~r} at %{x:.3~r} s",
    )
    return [band, line]


def _with_time_axes(figure: go.Figure) -> go.Figure:
    figure.update_layout(showlegend=True)
    return figure.update_xaxes(_LOG_AXIS, title={"text": "Time in the state (s)", "standoff": 4})
