"""Statistics of the data against those of studies simulated from the fit."""

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import length_of_time
from frontend.figures.hidden_states.densities import STREAMS
from frontend.figures.intervals import draw_intervals
from frontend.figures.style import INK, label, new_panels
from frontend.figures.time_axes import with_lengths_of_time

_STATISTICS = {
    "share": "Share of time",
    "mean_s": "Mean stay",
    "sd_s": "SD of stays",
    "mean": "Switches a step: mean",
    "sd": "SD between segments",
}


def draw_check(rows: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    are_times = rows["statistic"].str.endswith("_s").all()
    rows = rows.assign(
        panel=rows["statistic"].map(_STATISTICS),
        name=rows["state"],
        colour=rows["state"].map(colours).fillna(INK),
        median=rows["expected"],
    )
    if are_times:
        return with_lengths_of_time(draw_intervals(rows, {}, written=length_of_time))
    return draw_intervals(rows, {"rangemode": "tozero"})


def draw_autocorrelations(rows: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    streams = list(rows["statistic"].unique())
    figure, panels = new_panels([STREAMS.get(stream, stream) for stream in streams], most_columns=2)
    listed = set()
    for (stream, state), own in rows.groupby(["statistic", "state"], sort=False):
        lags = own["lag"] + (list(colours).index(state) + 0.5) / len(colours) * 0.6 - 0.3
        shared = {"x": lags, "mode": "markers", "name": label(state), "legendgroup": label(state)}
        whiskers = {
            "array": own["upper"] - own["expected"],
            "arrayminus": own["expected"] - own["lower"],
        }
        panel, colour = panels[streams.index(stream)], colours[state]
        figure.add_scatter(
            **shared,
            y=own["expected"],
            error_y=whiskers | {"thickness": 1, "width": 0},
            marker={"color": colour, "size": 5},
            showlegend=state not in listed,
            **panel,
        )
        cross = {"symbol": "x-thin", "size": 7, "line": {"color": colour, "width": 2}}
        figure.add_scatter(**shared, y=own["observed"], marker=cross, showlegend=False, **panel)
        listed.add(state)
    figure.update_xaxes(title={"text": "Lag (steps)", "standoff": 4}, dtick=1)
    return figure.update_yaxes(title="Correlation within stays", col=1)
