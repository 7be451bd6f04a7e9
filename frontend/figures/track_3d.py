"""A track in space, coloured by state, over its shadow."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from frontend.figures.paths import broken_line, project
from frontend.figures.style import FAINT, label, new_figure

# As shares of the longer side of the ground.
_LEAST_HEIGHT, _LEAST_WIDTH = 0.3, 0.4


def draw_track_3d(track: pd.DataFrame, colours: dict[str, str]) -> go.Figure:
    steps, note = project(track)
    figure = new_figure(600, margin={"l": 0, "r": 0, "t": 30, "b": 0})
    whole = broken_line(steps)
    floor_m, ceiling_m = np.nan_to_num([whole["z"].min(), whole["z"].max()]).tolist()
    floor_m -= 0.05 * (ceiling_m - floor_m) + 1
    figure.add_scatter3d(
        x=whole["x"],
        y=whole["y"],
        z=np.full(len(whole), floor_m, dtype=np.float32),
        mode="lines",
        name="ground shadow",
        line={"color": FAINT, "width": 2},
        hoverinfo="skip",
    )
    for state, colour in colours.items():
        if len(own := steps[steps["state"] == state]):
            figure.add_scatter3d(
                **broken_line(own).to_dict("series"),
                # A bird that stands still draws no line.
                mode="lines+markers" if state == "perching" else "lines",
                name=label(state),
                line={"color": colour, "width": 4},
                marker={"size": 2.5},
                hovertemplate="%{z:,.0f} m",
            )

    low, high = whole[["x", "y"]].min(), whole[["x", "y"]].max()
    side_km = max(float((high - low).max()), 0.01) * 1.04
    widths_km = np.maximum((high - low) * 1.04, _LEAST_WIDTH * side_km)
    true_height = (ceiling_m - floor_m) / 1000 / side_km
    height = max(true_height, _LEAST_HEIGHT)
    shares = np.array([*widths_km / side_km, height]) * 1.7 / max(height, 1)
    scene = {
        "aspectratio": dict(zip("xyz", shares, strict=True)),
        "camera": {"eye": {"x": 1.0, "y": -1.5, "z": 0.7}, "center": {"z": -0.15}},
        "zaxis": {"title": "Altitude (m)", "range": [floor_m - 1, ceiling_m + 1]},
    }
    for axis, title in [("x", "East (km)"), ("y", "North (km)")]:
        middle, half = float(low[axis] + high[axis]) / 2, float(widths_km[axis]) / 2
        scene[f"{axis}axis"] = {"title": title, "range": [middle - half, middle + half]}
    if (stretch := height / true_height) > 1.05:
        note = f"Heights are stretched {stretch:,.{int(stretch < 10)}f} times. {note}"
    figure.update_layout(scene=scene, title=note)
    return figure.update_scenes({f"{axis}axis_gridcolor": "#dde3e9" for axis in "xyz"})
