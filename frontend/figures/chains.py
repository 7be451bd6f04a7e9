"""The sampler's chains for one parameter: their course, and their share of each rank."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import colours_of, new_panels


def draw_chains(traces: pd.DataFrame, ranks: pd.DataFrame) -> go.Figure:
    figure, (left, right) = new_panels(["Trace", "Ranks"], most_columns=2)
    for chain, colour in colours_of(list(traces["chain"].unique())).items():
        own, ranked = traces[traces["chain"] == chain], ranks[ranks["chain"] == chain]
        shared = {"name": f"chain {chain}", "legendgroup": str(chain), "mode": "lines"}
        line = {"color": colour, "width": 1}
        figure.add_scatter(x=own["draw"], y=own["value"], line=line, **shared, **left)
        figure.add_scatter(
            x=ranked["bin"],
            y=ranked["share"],
            line=line | {"shape": "hvh", "width": 2},
            showlegend=False,
            **shared,
            **right,
        )
    figure.update_xaxes(title="Draw", **left).update_yaxes(title="Value", **left)
    figure.update_xaxes(title="Tenth of all draws, from the lowest", **right)
    return figure.update_yaxes(
        title="Share of the chain", tickformat=".0%", rangemode="tozero", **right
    )
