"""The pauses between a behaviour's bouts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import length_of_time
from frontend.figures.style import FAINT, INK, new_figure
from frontend.figures.time_axes import spread_times, ticks


def draw_pauses(bins: pd.DataFrame, criterion_s: float | None) -> go.Figure:
    """Bins differ in width, so their heights are of pauses in a tenfold span."""
    low, high = np.log10(bins["from_s"]), np.log10(bins["to_s"])
    middles, widths = (low + high) / 2, high - low
    round_s = spread_times(bins["from_s"].min(), bins["to_s"].max())
    figure = new_figure(
        340,
        xaxis={
            "title": "Pause since the last bout",
            **ticks(round_s),
            "tickvals": np.log10(round_s),
        },
        yaxis_title="Pauses in a tenfold span",
    )
    figure.add_bar(
        x=middles,
        y=bins["pauses"] / widths,
        width=widths,
        marker_color=FAINT,
        name="observed",
        customdata=bins[["pauses", "from_s", "to_s"]].to_numpy(),
        hovertemplate="%{customdata[0]} of %{customdata[1]:.3~r} to %{customdata[2]:.3~r} s",
    )
    line = {"color": INK, "shape": "spline"}
    figure.add_scatter(x=middles, y=bins["fitted"] / widths, mode="lines", line=line, name="fitted")
    if criterion_s is None:
        return figure.update_layout(
            title="These pauses are not of two kinds, so no criterion is suggested."
        )
    return figure.add_vline(
        np.log10(criterion_s),
        line={"color": "#D55E00", "width": 2},
        annotation_text=f"criterion: {length_of_time(criterion_s)}",
    )
