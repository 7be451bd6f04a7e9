"""Switching probabilities, or the long-run budget, against one thing that drives them."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.intervals import draw_intervals
from frontend.figures.style import label, new_panels
from frontend.figures.survival.curves import curve_with_band


def draw_switching(rows: pd.DataFrame, colours: dict[str, str], axis_title: str) -> go.Figure:
    """`rows` has a `panel` each. Lines have the colour of the state that they lead to."""
    rows = rows.assign(median=rows["probability"])
    if rows["value"].isna().all():
        panels = (
            rows["panel"] + " to " + rows["to"]
            if rows["from"].isin(list(colours)).all()
            else rows["to"]
        )
        rows = rows.assign(panel=panels, name=rows["level"], colour=rows["to"].map(colours))
        return draw_intervals(rows, {"title": axis_title, "rangemode": "tozero"})
    by_panel = dict(list(rows.groupby("panel", sort=False)))
    figure, places = new_panels(list(by_panel), 300)
    listed = set()
    for place, own in zip(places, by_panel.values(), strict=True):
        for state, curve in own.groupby("to", sort=False):
            traces = curve_with_band(
                curve, "value", colours[state], label(state), state not in listed
            )
            figure.add_traces(traces, place["row"], place["col"])
            listed.add(state)
    figure.update_xaxes(title={"text": label(rows["variable"].iloc[0]), "standoff": 4})
    if rows["variable"].iloc[0].startswith("time_of_day"):
        hours = list(range(0, 25, 6))
        figure.update_xaxes(tickvals=hours, ticktext=[f"{it:02}:00" for it in hours])
    return (
        figure.update_yaxes(rangemode="tozero")
        .update_yaxes(title=axis_title, col=1)
        .update_layout(showlegend=True)
    )
