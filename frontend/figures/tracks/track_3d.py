"""A track in space, coloured by state, over the terrain and its own shadow."""

import itertools
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.arrays import Floats
from frontend.figures.style import PHONE, figure_width, label, new_figure
from frontend.figures.tracks.paths import (
    broken_line,
    by_evidence,
    in_kilometres,
    still_states,
    thinned,
    with_dotted_note,
)
from tracks.gps.geodesy import local_projection

# As shares of the longer side of the ground.
_LEAST_HEIGHT, _LEAST_WIDTH = 0.42, 0.5
# Plotly's camera sees 45 degrees from top to bottom.
_HALF_VIEW, _DISTANCE = np.tan(np.pi / 8), 3.5
# In pixels: across and up, for the axes' names or for their ticks alone; and for the legend.
_NAMES, _TICKS, _LEGEND = (130, 30), (85, 30), 45
SURE_FROM = 0.8
_SHADOW = "#98a2ad"


def draw_track_3d(
    track: pd.DataFrame, colours: dict[str, str], relief: pd.DataFrame | None = None
) -> go.Figure:
    steps, note = thinned(track)
    steps = in_kilometres(steps, track)
    frame_height = int(np.clip(0.8 * figure_width(), 300, 520))
    figure = new_figure(frame_height, margin={"l": 0, "r": 0, "t": 1, "b": 0})
    whole = pd.DataFrame(broken_line(steps))
    low, high = whole[["x", "y"]].min(), whole[["x", "y"]].max()
    side_km = max(float((high - low).max()), 0.01) * 1.04
    halves = np.maximum((high - low) * 1.04, _LEAST_WIDTH * side_km) / 2
    low, high = (low + high) / 2 - halves, (low + high) / 2 + halves
    heights = whole["z"]
    if relief is not None and (ground := _ground(relief, track, low, high)):
        figure.add_surface(**ground)
        heights = pd.Series(np.r_[heights, ground["z"].ravel()])
    floor_m, ceiling_m = np.nan_to_num([heights.min(), heights.max()]).tolist()
    floor_m -= 0.05 * (ceiling_m - floor_m) + 1
    shadow = steps.assign(z=steps["ground_m"], end_z=steps["end_ground_m"])
    figure.add_scatter3d(
        **broken_line(shadow.fillna({"z": floor_m, "end_z": floor_m})),
        mode="lines",
        name="ground shadow",
        line={"color": _SHADOW, "width": 2},
        hoverinfo="skip",
    )
    still, in_legend = still_states(steps), set()
    for (state, colour), doubtful in itertools.product(colours.items(), (False, True)):
        of_state = steps[steps["state"] == state]
        alike = of_state[(of_state["probability"] < SURE_FROM) == doubtful]
        for own, line in by_evidence(alike, 4):
            figure.add_scatter3d(
                **broken_line(own),
                # An animal that stays put draws no line, but only fixes get dots.
                mode="lines+markers" if state in still and "dash" not in line else "lines",
                name=label(state),
                legendgroup=label(state),
                showlegend=state not in in_legend,
                meta={"doubtful": doubtful},
                line={"color": colour, **line},
                marker={"size": 2.5},
                hovertemplate="%{z:,.0f} m",
            )
            in_legend.add(state)
    note = with_dotted_note(note, steps.dropna(subset=["z", "end_z"]))
    true_height = (ceiling_m - floor_m) / 1000 / side_km
    height = max(true_height, _LEAST_HEIGHT)
    shares = np.array([*2 * halves / side_km, height])
    # The longer side lies across the view.
    eye = np.array([0.38, -0.84, 0.39] if shares[0] >= shares[1] else [0.84, -0.38, 0.39])
    # In a narrower frame, the axes' names would collide.
    is_named = figure_width() > PHONE
    frame = np.array([figure_width(), frame_height - _LEGEND])
    shares *= _to_fill(shares, eye, (frame - (_NAMES if is_named else _TICKS)) / frame[1])
    camera = {"eye": dict(zip("xyz", _DISTANCE * eye, strict=True)), "center": {"z": -0.2}}
    scene = {
        "aspectratio": dict(zip("xyz", shares, strict=True)),
        "camera": camera,
        "xaxis": {"title": "East (km)", "range": [float(low["x"]), float(high["x"])]},
        "yaxis": {"title": "North (km)", "range": [float(low["y"]), float(high["y"])]},
        "zaxis": {"title": "Altitude (m)", "range": [floor_m - 1, ceiling_m + 1]},
    }
    figure.update_layout(scene=scene, title=note, meta={"stretch": round(height / true_height, 1)})
    if not is_named:
        for axis, unit in {"xaxis": " km", "yaxis": " km", "zaxis": " m"}.items():
            figure.layout.scene[axis].update(title="", ticksuffix=unit, nticks=4)
    return figure


def _to_fill(sides: Floats, eye: Floats, room: Floats) -> float:
    """The greatest factor on a box's sides at which the camera still sees all its corners.

    The `room` across and up is in heights of the frame.
    """
    corners = np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * sides
    right = np.cross([0, 0, 1], eye) / np.hypot(*eye[:2])
    reaches = np.abs(corners @ np.array([right, np.cross(eye, right)]).T)
    limits = _HALF_VIEW * room
    return float(_DISTANCE / (reaches / limits + (corners @ eye)[:, None]).max())


def _ground(
    relief: pd.DataFrame, steps: pd.DataFrame, low: pd.Series, high: pd.Series
) -> dict[str, Any] | None:
    """The part of the grid that reaches just beyond the view."""
    grid = relief.pivot_table("elevation_m", "latitude", "longitude", dropna=False)
    x, y = np.array(local_projection(steps)(*np.meshgrid(grid.columns, grid.index))) / 1000
    cell_x, cell_y = np.abs(np.diff(x, axis=1)).max(), np.abs(np.diff(y, axis=0)).max()
    near = (x > low["x"] - cell_x) & (x < high["x"] + cell_x)
    near &= (y > low["y"] - cell_y) & (y < high["y"] + cell_y)
    window = np.ix_(near.any(axis=1), near.any(axis=0))
    if np.isfinite(heights := grid.to_numpy()[window]).sum() < 4:
        return None
    return {
        "x": x[window].astype(np.float32),
        "y": y[window].astype(np.float32),
        "z": heights.astype(np.float32),
        "colorscale": [[0, "#dfe5dc"], [1, "#cbbfa9"]],
        "opacity": 0.8,
        "showscale": False,
        "showlegend": True,
        "name": "terrain",
        "hoverinfo": "skip",
    }
