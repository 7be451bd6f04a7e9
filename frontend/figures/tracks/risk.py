"""The heights of flight, and where it lay within a band."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import unit_of_time
from frontend.figures.style import INK, new_panels, translucent
from frontend.figures.tracks.map_context import lift_over_the_water
from frontend.figures.tracks.track_map import METRES_IN_A_DEGREE, Backdrop, frame_the_earth, new_map

_HEAT = ((0, "#fdd9a0"), (0.4, "#ef7a3a"), (1, "#7a1010"))


def draw_heights(
    heights: pd.DataFrame, colours: Mapping[str, str], band_m: tuple[float, float] | None
) -> go.Figure:
    """The total comes first."""
    *states, total = heights["state"].unique()
    states = [total, *states] if len(states) > 1 else [total]
    figure, panels = new_panels(["all flight", *states[1:]], 340)
    depth_m = heights["to_m"].iloc[0] - heights["from_m"].iloc[0]
    for state, panel in zip(states, panels, strict=True):
        own = heights[heights["state"] == state]
        whiskers = {"array": own["upper"] - own["share"], "arrayminus": own["share"] - own["lower"]}
        figure.add_bar(
            x=own["share"],
            y=own["from_m"] + depth_m / 2,
            orientation="h",
            width=depth_m,
            marker={"color": colours.get(state, "#7b8794"), "line_width": 0},
            error_x=whiskers | {"color": translucent(INK, 0.45), "thickness": 1, "width": 0},
            customdata=own[["from_m", "lower", "upper"]].to_numpy(),
            hovertemplate="from %{customdata[0]} m: %{x:.1%} (%{customdata[1]:.1%} to "
            "%{customdata[2]:.1%})",
            name="",
            **panel,
        )
        figure.update_xaxes(range=[0, 1.6 * own["share"].max()], **panel)
        if band_m:
            shade = {"fillcolor": translucent("#D55E00", 0.14), "line_width": 0, "layer": "below"}
            figure.add_hrect(*band_m, **shade, **panel)
    figure.update_xaxes(title="Share of the time", tickformat="~%", title_standoff=4)
    figure.update_yaxes(range=[0, heights["from_m"].max() + depth_m])
    return figure.update_yaxes(title="Above the ground (m)", col=1).update_layout(showlegend=False)


def draw_risk_map(cells: pd.DataFrame, frame: pd.DataFrame, backdrop: Backdrop) -> go.Figure:
    """`frame` has further places that the map must show."""
    figure, axes = new_map(), ["longitude", "latitude"]
    view = frame_the_earth(figure, pd.concat([cells[axes], frame[axes]]), backdrop)
    height = cells["cell_m"].iloc[0] / METRES_IN_A_DEGREE
    squeeze = np.cos(np.radians(min(abs(view.latitude), 85)))
    x, columns = _evenly(view.near(cells["longitude"]).to_numpy(), height / squeeze)
    sines, rows = _evenly(
        np.sin(np.radians(cells["latitude"].to_numpy())), np.radians(height) * squeeze
    )
    unit, size_s = unit_of_time(3600 * cells["hours"].quantile(0.99))
    times = np.full((len(sines) - 1, len(x) - 1), np.nan, np.float32)
    times[rows, columns] = 3600 * cells["hours"] / size_s
    figure.add_heatmap(
        x=x,
        y=np.degrees(np.arcsin(sines.clip(-1, 1))),
        z=times,
        zmin=0,
        zmax=np.nanquantile(times, 0.99),
        colorscale=_HEAT,
        hoverongaps=False,
        colorbar={"title": f"Time ({unit})", "thickness": 12},
        hovertemplate=f"%{{z:,.2~f}} {unit}<extra></extra>",
    )
    return lift_over_the_water(figure)


def _evenly(middles: np.ndarray, about: float) -> tuple[np.ndarray, np.ndarray]:
    """The edges of even cells of `about` some width, and which of them each middle is in."""
    gaps = np.diff(np.unique(middles))
    width = gaps[gaps < 1.5 * about].mean() if (gaps < 1.5 * about).any() else about
    cells = np.rint((middles - middles.min()) / width).astype(int)
    return middles.min() + width * (np.arange(cells.max() + 2) - 0.5), cells
