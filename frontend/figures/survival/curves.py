"""Curves in each state: the model's, with bands, over what was observed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import unit_of_time
from frontend.figures.style import INK, colours_of, label, new_panels, translucent
from frontend.figures.time_axes import with_lengths_of_time

LOG_AXIS = {"type": "log", "dtick": 1, "exponentformat": "power", "minexponent": 4}
_IN_EACH = {"s": "a second", "min": "a minute", "h": "an hour", "days": "a day"}
# For each curve: what it is held against, and its axis.
_KINDS: dict[str, tuple[str, dict[str, object]]] = {
    "survival": ("kaplan_meier", {"title": "Share still in the state", "range": [0, 1.02]}),
    "hazard": ("hazard", LOG_AXIS),
    "cumulative_incidence": (
        "aalen_johansen",
        {"title": "Share gone this way", "range": [0, 1.02]},
    ),
}


def draw_curves(
    kind: str, curves: pd.DataFrame, observed: pd.DataFrame | None, colours: Mapping[str, str]
) -> go.Figure:
    """A panel for each state, and a line for each exit in the colour of where it leads."""
    against, axis = _KINDS[kind]
    if kind == "hazard":
        unit, size_s = unit_of_time(curves["time_s"].quantile(0.8))
        axis = {**axis, "title": f"Exits {_IN_EACH[unit]}"}
        curves = curves.assign(**curves[["median", "lower", "upper"]] * size_s)
        if observed is not None:
            observed = observed.assign(value=observed["value"] * size_s)
    by_state = dict(list(curves[curves["curve"] == kind].groupby("from")))
    seen = (
        {}
        if observed is None
        else dict(list(observed[observed["curve"] == against].groupby(["from", "to"])))
    )
    figure, panels = new_panels(
        [state if kind == "survival" else f"from {state}" for state in by_state]
    )
    listed: set[str] = set()
    placed = []
    for panel, (state, exits) in zip(panels, by_state.items(), strict=True):
        for target, fitted in exits.groupby("to"):
            whole = target not in colours
            name, colour = (
                ("model", colours[state]) if whole else (f"to {label(target)}", colours[target])
            )
            traces = curve_with_band(
                fitted, "time_s", colour, name, not whole and name not in listed
            )
            if (own := seen.get((state, target))) is not None:
                traces.append(
                    _observed(own, fitted["time_s"].min(), INK if whole else colour, name)
                )
            placed += [(trace, panel["row"], panel["col"]) for trace in traces]
            listed.add(name)
    figure.add_traces(*map(list, zip(*placed, strict=True)))
    figure.update_yaxes(axis | {"title": None}).update_yaxes(title=axis["title"], col=1)
    return with_time_axes(figure)


def draw_curves_by_setting(curves: pd.DataFrame) -> go.Figure:
    """Survival curves, with a panel for each state and a line for each setting."""
    by_state = dict(iter(curves.groupby(["from", "to"], sort=False)))
    exits_apart = curves.groupby("from")["to"].nunique().max() > 1
    figure, panels = new_panels(
        [f"{state} → {target}" if exits_apart else state for state, target in by_state]
    )
    colours = colours_of(list(curves["setting"].unique()))
    for panel, own in zip(panels, by_state.values(), strict=True):
        for setting, fitted in own.groupby("setting", sort=False):
            listed = panel is panels[0]
            traces = curve_with_band(fitted, "time_s", colours[setting], label(setting), listed)
            figure.add_traces(traces, panel["row"], panel["col"])
    axis = _KINDS["survival"][1]
    figure.update_yaxes(range=axis["range"]).update_yaxes(title=axis["title"], col=1)
    return with_time_axes(figure)


def _observed(seen: pd.DataFrame, start_s: float, colour: str, name: str) -> dict[str, object]:
    # A logarithmic axis has no zero, so the steps start where the fitted curve does.
    return {
        "x": seen["time_s"].clip(lower=start_s).to_numpy(np.float32),
        "y": seen["value"].to_numpy(np.float32),
        "mode": "markers" if seen["curve"].iloc[0] == "hazard" else "lines",
        "line": {"color": colour, "width": 1, "shape": "hv"},
        "marker": {"color": colour, "size": 5},
        "name": "observed",
        "legendgroup": name,
        "showlegend": False,
        "hovertemplate": "%{y:.3~r} at %{x:,.3~r} s",
    }


def curve_with_band(
    fitted: pd.DataFrame, along: str, colour: str, name: str, listed: bool
) -> list[dict[str, object]]:
    x = fitted[along].to_numpy(np.float32)
    band = {
        "x": np.r_[x, x[::-1]],
        "y": np.r_[fitted["upper"], fitted["lower"][::-1]].astype(np.float32),
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(colour, 0.2),
        "legendgroup": name,
        "showlegend": False,
        "hoverinfo": "skip",
    }
    line = {
        "x": x,
        "y": fitted["median"].to_numpy(np.float32),
        "mode": "lines",
        "line": {"color": colour, "width": 2},
        "name": name,
        "legendgroup": name,
        "showlegend": listed,
        "hovertemplate": "%{y:.3~r} at %{x:,.3~r}",
    }
    return [band, line]


def with_time_axes(figure: go.Figure) -> go.Figure:
    figure.update_layout(showlegend=True)
    figure.update_xaxes(title={"text": "Time in the state", "standoff": 4})
    return with_lengths_of_time(figure)
