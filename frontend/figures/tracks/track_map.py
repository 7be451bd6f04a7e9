"""Tracks seen from above. The page adds a scale bar, which follows the zoom."""

import itertools
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from frontend.figures.style import FAINT, RARE_SHARE, figure_width, label, new_figure
from frontend.figures.tracks import map_context
from frontend.figures.tracks.paths import (
    broken_line,
    by_evidence,
    runs_begin,
    still_states,
    thinned,
    with_dotted_note,
)
from tracks.gps.geodesy import unwrapped

METRES_IN_A_DEGREE = 111_195
# Seasons are not states, and so have colours of their own.
_SEASONS = ("#332288", "#AA4499", "#44AA99", "#999933", "#882255", "#56B4E9")


class Backdrop(NamedTuple):
    relief: pd.DataFrame | None = None
    area: str | None = None
    tiles_url: str = ""
    homes: pd.DataFrame | None = None
    sites: pd.DataFrame | None = None


def new_map(**layout: object) -> go.Figure:
    height = int(np.clip(0.8 * figure_width(), 400, 520))
    return new_figure(height, showlegend=True, margin={"t": 12}, **layout)


def draw_map(track: pd.DataFrame, colours: dict[str, str] | None, backdrop: Backdrop) -> go.Figure:
    """Without the states' `colours`, it is coloured by season."""
    steps, note = thinned(track)
    figure = new_map(title=with_dotted_note(note, steps))
    if "x" in steps:
        figure.update_layout(
            xaxis_title="x", yaxis={"title": "y", "scaleanchor": "x"}, meta={"metres_in_x": 1}
        )
    else:
        steps = _on_the_earth(figure, steps, backdrop)
    by, still = ("state", still_states(steps)) if colours else ("season", set())
    if colours:
        # The common states would bury the rare ones.
        names = list(steps["state"].value_counts().index)
    else:
        names = sorted(steps[by].unique())
        colours = dict(zip(names, itertools.cycle(_SEASONS), strict=False))
    for name in names:
        own, colour, rank = steps[steps[by] == name], colours[name], list(colours).index(name) + 1
        shared = {"name": label(name or "tracks"), "hoverinfo": "name", "legendrank": rank}
        for at, (part, line) in enumerate(by_evidence(own, 1.6)):
            points = broken_line(part)
            figure.add_scatter(
                x=points["x"],
                y=points["y"],
                mode="lines",
                line={"color": colour, **line},
                legendgroup=shared["name"],
                showlegend=not at,
                **shared,
            )
        # A dive, or an animal that stays put, draws hardly a line. So its stays get dots, at fixes.
        if name in still or (by == "state" and len(own) < RARE_SHARE * len(steps)):
            at_fixes = own[own["on_fix"]]
            stays = at_fixes.groupby(runs_begin(own).cumsum()[own["on_fix"]]).head(1)
            figure.add_scatter(
                x=stays["x"],
                y=stays["y"],
                mode="markers",
                marker={"color": colour, "size": 4},
                legendgroup=shared["name"],
                showlegend=False,
                **shared,
            )
    return map_context.with_marks_on_top(figure)


def frame_the_earth(figure: go.Figure, steps: pd.DataFrame, backdrop: Backdrop) -> map_context.View:
    """Sets the axes around these places, and draws what lies under them."""
    x, y = (
        np.array([it.min(), it.max()]) for it in (unwrapped(steps["longitude"]), steps["latitude"])
    )
    squeeze = np.cos(np.radians(min(abs(y.mean()), 85)))
    view = map_context.View(x.mean(), y.mean(), max(np.ptp(x), np.ptp(y) / squeeze, 0.001))
    margin = 0.05 * view.reach * np.array([-1, 1])
    edge = {"showgrid": False, "showline": True, "mirror": True, "linecolor": FAINT}
    edge |= {"ticks": "outside", "ticksuffix": "°", "tickfont_size": 11, "nticks": 6}
    figure.update_xaxes(**edge, range=list(x + margin))
    figure.update_yaxes(
        **edge, range=list(y + margin * squeeze), scaleanchor="x", scaleratio=1 / squeeze
    )
    figure.update_layout(meta={"metres_in_x": METRES_IN_A_DEGREE, "degrees": True})
    if backdrop.tiles_url:
        map_context.add_tiles(figure, view, backdrop.tiles_url)
    else:
        crowded = steps if backdrop.homes is None else backdrop.homes
        map_context.add_land_and_water(figure, view, crowded)
        if backdrop.relief is not None:
            map_context.add_shading(figure, view, backdrop.relief)
    if backdrop.area:
        map_context.add_area(figure, view, backdrop.area, backdrop.sites)
    if backdrop.sites is not None:
        map_context.name_sites(figure, view, backdrop.sites)
    if backdrop.homes is not None:
        map_context.add_homes(figure, view, backdrop.homes)
    return view


def _on_the_earth(figure: go.Figure, steps: pd.DataFrame, backdrop: Backdrop) -> pd.DataFrame:
    view = frame_the_earth(figure, steps, backdrop)
    return steps.assign(
        x=view.near(steps["longitude"]),
        y=steps["latitude"],
        end_x=view.near(steps["end_longitude"]),
        end_y=steps["end_latitude"],
    )
