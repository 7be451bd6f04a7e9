"""Every transition as a cell, which stays readable where arrows would tangle."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import label, new_figure


def draw_transition_grid(transitions: pd.DataFrame) -> go.Figure:
    grid = transitions.pivot_table("probability", "from", "to")
    axis = {"type": "category", "dtick": 1, "showgrid": False}
    figure = new_figure(
        160 + 40 * len(grid),
        xaxis=axis | {"title": "To", "side": "top"},
        yaxis=axis | {"title": "From", "autorange": "reversed"},
    )
    return figure.add_heatmap(
        x=list(map(label, grid.columns)),
        y=list(map(label, grid.index)),
        z=grid.to_numpy(),
        text=grid.map(lambda it: "" if pd.isna(it) else f"{it:.2f}").to_numpy().tolist(),
        texttemplate="%{text}",
        colorscale=[[0, "#f4f6f8"], [1, "#0b3d64"]],
        zmin=0,
        xgap=2,
        ygap=2,
        colorbar={"title": "Probability", "thickness": 12},
        hoverongaps=False,
        hovertemplate="%{z:.3f}<extra></extra>",
    )
