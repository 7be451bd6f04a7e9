"""The charts of a flight or movement analysis."""

import pandas as pd
import plotly.graph_objects as go

from frontend.dashboards.common import budget_charts
from frontend.dashboards.parts import Chart, Findings
from frontend.dashboards.state_charts import STATE_CHARTS
from frontend.figures.plan import draw_plan
from frontend.figures.profile import draw_profile
from frontend.figures.study_map import draw_study_map
from frontend.figures.track_3d import draw_track_3d

_SEGMENTS_OFFERED = 12


def _animals(findings: Findings) -> list[str]:
    return list(findings.table("track")["animal"].unique())


def _tracks(findings: Findings) -> list[str]:
    tracks = findings.table("track")[["animal", "track"]].drop_duplicates()
    several = tracks["animal"].duplicated(keep=False)
    return list(tracks["animal"].mask(several, tracks["animal"] + ", " + tracks["track"]))


def _most_flown(findings: Findings) -> pd.DataFrame:
    """The first steps of the segments that climb and sink the most."""
    steps = findings.table("track")
    flown = (steps["end_altitude_m"] - steps["altitude_m"]).abs().groupby(steps["segment"]).sum()
    firsts = steps.drop_duplicates("segment").set_index("segment")
    return firsts.loc[flown.nlargest(_SEGMENTS_OFFERED).index]


def _segments(findings: Findings) -> list[str]:
    firsts = _most_flown(findings)
    return list(firsts["animal"] + firsts["start"].dt.strftime(", from %Y-%m-%d %H:%M UTC"))


def _segment(findings: Findings, choice: int) -> pd.DataFrame:
    steps = findings.table("track")
    return steps[steps["segment"] == _most_flown(findings).index[choice]]


def _relief(findings: Findings, animal: str = "", track: str = "") -> pd.DataFrame | None:
    if not findings.has("relief"):
        return None
    relief = findings.table("relief")
    own = relief[(relief["animal"] == animal) & (relief["track"] == track)]
    return own if len(own) else relief[relief["animal"] == ""]


def _track_3d(findings: Findings, choice: int) -> go.Figure:
    steps = findings.table("track")
    firsts = steps[steps["segment"].diff() != 0].drop_duplicates(["animal", "track"]).index
    if choice < len(firsts):
        steps = steps.iloc[slice(*[*firsts, len(steps)][choice : choice + 2])]
    else:
        steps = _segment(findings, choice - len(firsts))
    relief = _relief(findings, *steps[["animal", "track"]].iloc[0])
    return draw_track_3d(steps, findings.colours, relief)


def _plan(findings: Findings, choice: int) -> go.Figure:
    steps = findings.table("track")
    if choice:
        steps = steps[steps["animal"] == _animals(findings)[choice - 1]]
    return draw_plan(steps, findings.colours)


def _has_altitudes(findings: Findings) -> bool:
    return bool(findings.table("track")["altitude_m"].std() > 0)


CHARTS = [
    Chart(
        "track_3d",
        "Track in 3D",
        "Each step has the colour of its most probable state, at its altitude (in a flight "
        "model, with the GPS "
        "error smoothed out). The grey line is the track's shadow. Drag to turn the view.",
        _track_3d,
        lambda findings: _tracks(findings) + _segments(findings),
        "Track",
        _has_altitudes,
    ),
    Chart(
        "profile",
        "Altitude over time",
        "The smoothed altitude in the colours of the states, with the measured altitudes as dots, "
        "over the ground where that is known. These segments climb and sink the most.",
        lambda findings, choice: draw_profile(_segment(findings, choice), findings.colours),
        _segments,
        "Segment",
        _has_altitudes,
    ),
    Chart(
        "plan",
        "Plan view",
        "The steps from above, in kilometres from their centre. Drag a box to zoom in.",
        _plan,
        lambda findings: ["All animals", *_animals(findings)],
        "Show",
    ),
    Chart(
        "map",
        "Study map",
        "The modelled segments by season, over the shaded terrain and your area, if you gave them.",
        lambda findings, _: draw_study_map(
            findings.table("track"), _relief(findings), findings.summary["area"]
        ),
        applies=lambda findings: "longitude" in findings.table("track"),
    ),
    *budget_charts("which carry the doubt about each step's state in these tracks"),
    *STATE_CHARTS,
]
