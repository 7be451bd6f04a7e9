"""How long decoded stays last, against those in studies simulated from the fit."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import INK, new_panels
from frontend.figures.survival.curves import curve_with_band, with_time_axes


def draw_stays(stays: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    by_state = dict(list(stays.assign(median=stays["expected"]).groupby("state", sort=False)))
    figure, panels = new_panels(list(by_state))
    for panel, (state, own) in zip(panels, by_state.items(), strict=True):
        own = own[(own["upper"] > 0) | (own["observed"] > 0)]
        figure.add_traces(
            curve_with_band(own, "time_s", colours[state], "simulated", False),
            panel["row"],
            panel["col"],
        )
        cross = {"symbol": "x-thin", "size": 6, "line": {"color": INK, "width": 1.5}}
        figure.add_scatter(
            x=own["time_s"],
            y=own["observed"],
            mode="markers",
            marker=cross,
            name="decoded",
            showlegend=False,
            **panel,
        )
    return with_time_axes(
        figure.update_yaxes(rangemode="tozero").update_yaxes(title="Share that last longer", col=1)
    )
