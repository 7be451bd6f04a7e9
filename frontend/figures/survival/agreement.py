"""Observed against expected shares, for each state."""

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import length_of_time
from frontend.figures.style import FAINT, INK, label, new_panels


def draw_agreement(checks: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    by_state = dict(list(checks.groupby("from")))
    figure, panels = new_panels(list(by_state))
    for panel, own in zip(panels, by_state.values(), strict=True):
        line = {"color": FAINT, "width": 1}
        figure.add_scatter(x=[0, 1], y=[0, 1], mode="lines", line=line, hoverinfo="skip", **panel)
        fate = ("gone to " + own["to"]).where(own["to"].isin(list(colours)), "still there")
        after = own["time_s"].map({it: length_of_time(it) for it in own["time_s"].unique()})
        figure.add_scatter(
            x=own["expected"].round(3),
            y=own["observed"].round(3),
            mode="markers",
            name="",
            text=(own["level"] + ": " + fate + " after " + after).map(label),
            marker={
                "color": own["to"].map(colours).fillna(INK),
                "symbol": own["misfit"].map({True: "x", False: "circle-open"}),
                "size": 7,
            },
            **panel,
        )
    figure.update_xaxes(title={"text": "Expected share of stays", "standoff": 4}, range=[0, 1])
    figure.update_yaxes(range=[0, 1]).update_yaxes(title="Observed share", col=1)
    return figure.update_layout(showlegend=False)
