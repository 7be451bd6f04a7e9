"""Each state's distributions over the histograms of the measurements."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import FAINT, INK, label, new_panels, translucent

STREAMS = {
    "step_m": "Step length (m)",
    "turn_rad": "Turn (radians)",
    "climb_m": "Climb (m)",
    "terrain": "Terrain",
}


def draw_densities(densities: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    by_stream = dict(list(densities.groupby("stream", sort=False)))
    figure, panels = new_panels(
        [STREAMS.get(stream, stream) for stream in by_stream], most_columns=2
    )
    for panel, (stream, own) in zip(panels, by_stream.items(), strict=True):
        bins = own[own["state"] == "observed"]
        edges = np.r_[bins["from"], bins["to"].iloc[-1]]
        middles = (edges[1:] + edges[:-1]) / 2
        shares = {state: own["share"][own["state"] == state].to_numpy() for state in colours}
        shared = {"mode": "lines", "showlegend": panel is panels[0], **panel}
        figure.add_scatter(
            x=edges,
            y=np.r_[bins["share"], 0],
            name="measured",
            legendgroup="measured",
            line={"shape": "hv", "width": 0},
            fill="tozeroy",
            fillcolor=translucent(FAINT, 0.6),
            **shared,
        )
        lines = [(label(state), shares[state], colour, 2) for state, colour in colours.items()]
        for name, values, colour, width in [*lines, ("all states", sum(shares.values()), INK, 1)]:
            line = {"color": colour, "width": width}
            figure.add_scatter(
                x=middles, y=values, name=name, legendgroup=name, line=line, **shared
            )
        if stream == "step_m":
            figure.update_xaxes(type="log", dtick=1, **panel)
    return figure.update_yaxes(title="Share of steps", tickformat=".1~%", rangemode="tozero")
