"""The charts of states in space, for results whose steps have places."""

from dataclasses import replace

import pandas as pd
import plotly.graph_objects as go

from frontend.dashboards.parts import Chart, Findings, Section
from frontend.dashboards.shared.charts import TIMELINE, about_labelled_steps
from frontend.dashboards.shared.stretches import (
    flights,
    has_altitudes,
    has_places,
    steps_of,
    stretches,
    whole_tracks,
)
from frontend.dashboards.shared.timing import with_between_fixes, with_ends
from frontend.figures.tracks.profile import draw_profile
from frontend.figures.tracks.track_3d import SURE_FROM, draw_track_3d
from frontend.figures.tracks.track_map import Backdrop, draw_map


def _relief(findings: Findings, animal: str = "", track: str = "") -> pd.DataFrame | None:
    if not findings.has("relief"):
        return None
    relief = findings.table("relief")
    own = relief[(relief["animal"] == animal) & (relief["track"] == track)]
    return own if len(own) else relief[relief["animal"] == ""]


def backdrop_of(findings: Findings) -> Backdrop:
    homes, sites = (
        findings.table(name) if findings.has(name) else None for name in ("homes", "site_outlines")
    )
    return Backdrop(
        _relief(findings), findings.summary.get("area"), findings.tiles_url, homes, sites
    )


def _steps_in_3d(findings: Findings, choice: int) -> pd.DataFrame:
    return steps_of(stretches(findings), findings, choice)


def _flight(findings: Findings, choice: int) -> pd.DataFrame:
    return steps_of(flights(findings), findings, choice)


def _track_3d(findings: Findings, choice: int) -> go.Figure:
    steps = _steps_in_3d(findings, choice)
    relief = _relief(findings, *steps[["animal", "track"]].iloc[0])
    return draw_track_3d(with_between_fixes(findings, steps), findings.colours, relief)


def _map(findings: Findings, choice: int) -> go.Figure:
    steps, is_one = findings.selected("track"), len(whole_tracks(findings)) == 1
    relief = _relief(findings, *steps[["animal", "track"]].iloc[0] if is_one else ())
    backdrop = backdrop_of(findings)._replace(relief=relief)
    steps = with_between_fixes(findings, steps)
    return draw_map(steps, None if choice else findings.colours, backdrop)


def _profile(findings: Findings, choice: int) -> go.Figure:
    steps = with_between_fixes(findings, _flight(findings, choice))
    return draw_profile(with_ends(findings, steps), findings.colours)


TRACK_3D = Chart(
    "track_3d",
    "track",
    "Track in 3D",
    "Each step has the colour of its most probable state, and the grey line is the track's "
    f"shadow. A step is doubtful if that state is under {SURE_FROM:.0%} sure.",
    _track_3d,
    lambda findings: [it.name for it in stretches(findings)],
    "Show",
    has_altitudes,
    in_report=6,
    follows=True,
    rows=_steps_in_3d,
    remark=about_labelled_steps,
    section=Section.TRACKS,
    compact=True,
    hint="Drag to turn the view.",
)
MAP = Chart(
    "map",
    "track",
    "Map",
    "The steps from above, with rarer states on top. Shores are from GSHHG, and the relief of wide "
    "maps from Natural Earth.",
    _map,
    lambda findings: ["state", "season"],
    "Colour by",
    has_places,
    follows=True,
    remark=about_labelled_steps,
    section=Section.TRACKS,
    compact=True,
    hint="Drag a box to zoom in, and click twice to go back.",
)
PROFILE = Chart(
    "profile",
    "track",
    "Altitude over time",
    "The altitude in the colours of the states, with the measurements as dots, over the ground "
    "where that is known. Only a flight model smooths out the GPS error.",
    _profile,
    lambda findings: [it.name for it in flights(findings)],
    "Show",
    has_altitudes,
    in_report=6,
    follows=True,
    rows=_flight,
    remark=about_labelled_steps,
    section=Section.TRACKS,
)
LINKED_VIEWS = (MAP, TRACK_3D, PROFILE, replace(TIMELINE, section=Section.TRACKS))
