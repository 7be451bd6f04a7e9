"""Pseudo-residuals against the normal, and against their own past."""

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import FAINT, INK, new_panels


def draw_residuals(residuals: pd.DataFrame) -> go.Figure:
    figure, (left, right) = new_panels(["Shape", "Memory"], 300, most_columns=2)
    quantiles, lags = (residuals[residuals["kind"] == it] for it in ("quantile", "autocorrelation"))
    figure.add_scatter(
        x=[-3, 3], y=[-3, 3], mode="lines", line_color=FAINT, hoverinfo="skip", **left
    )
    figure.add_scatter(
        x=quantiles["at"], y=quantiles["value"], mode="markers", marker_color=INK, name="", **left
    )
    figure.add_bar(x=lags["at"], y=lags["value"], marker_color=INK, name="", **right)
    figure.update_xaxes(title="Normal quantile", **left).update_yaxes(
        title="Residuals' quantile", **left
    )
    reach = max(0.3, 1.1 * lags["value"].abs().max())
    figure.update_xaxes(title="Lag (steps)", **right).update_yaxes(
        title="Correlation", range=[-reach, reach], **right
    )
    return figure.update_layout(showlegend=False)
