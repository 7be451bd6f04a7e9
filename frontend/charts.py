"""Which charts each analysis has. The dashboard and the report both show these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from frontend.figures.budget import draw_budget, draw_budget_by
from frontend.figures.curves import draw_hazards, draw_survival
from frontend.figures.plan import draw_plan
from frontend.figures.style import colours_of
from frontend.figures.track_3d import draw_track_3d
from frontend.figures.transition_diagram import draw_transition_diagram


@dataclass(frozen=True)
class Findings:
    """A result's summary and its tables by name, whether stored or in memory."""

    summary: dict[str, Any]
    table: Callable[[str], pd.DataFrame]

    @property
    def colours(self) -> dict[str, str]:
        return colours_of(self.summary["states"])


@dataclass(frozen=True)
class Chart:
    """`draw` takes the position of one of the `choices`, or 0 where there are none."""

    name: str
    title: str
    caption: str
    draw: Callable[[Findings, int], go.Figure]
    choices: Callable[[Findings], list[str]] = lambda findings: []
    choice_label: str = ""


def _groups(findings: Findings) -> list[str]:
    return [group for group in findings.table("budget")["group"].unique() if group != "all"]


def _animals(findings: Findings) -> list[str]:
    return list(findings.table("track")["animal"].unique())


def _tracks(findings: Findings) -> list[str]:
    tracks = findings.table("track")[["animal", "track"]].drop_duplicates()
    several = tracks["animal"].duplicated(keep=False)
    return list(tracks["animal"].mask(several, tracks["animal"] + ", " + tracks["track"]))


def _track_3d(findings: Findings, choice: int) -> go.Figure:
    steps = findings.table("track")
    chosen = steps.groupby(["animal", "track"], sort=False).ngroup() == choice
    return draw_track_3d(steps[chosen], findings.colours)


def _plan(findings: Findings, choice: int) -> go.Figure:
    steps = findings.table("track")
    if choice:
        steps = steps[steps["animal"] == _animals(findings)[choice - 1]]
    return draw_plan(steps, findings.colours)


def _budgets(intervals: str) -> list[Chart]:
    return [
        Chart(
            "budget",
            "Activity budget",
            f"Each state's share of the time. Whiskers are 95% intervals, {intervals}.",
            lambda findings, _: draw_budget(findings.table("budget"), findings.colours),
        ),
        Chart(
            "budget_by",
            "Activity budget by animal or group",
            "The same shares for each animal, or for each level of a column of your file.",
            lambda findings, choice: draw_budget_by(
                findings.table("budget"), _groups(findings)[choice], findings.colours
            ),
            _groups,
            "By",
        ),
    ]


CHARTS = {
    "flight": [
        Chart(
            "track_3d",
            "Track in 3D",
            "Each step has the colour of its most probable state, at its altitude with the GPS "
            "error smoothed out. The grey line is the track's shadow. Drag to turn the view.",
            _track_3d,
            _tracks,
            "Track",
        ),
        Chart(
            "plan",
            "Plan view",
            "The same steps from above, in kilometres from their centre. Drag a box to zoom in.",
            _plan,
            lambda findings: ["All animals", *_animals(findings)],
            "Show",
        ),
        *_budgets("which carry the doubt about each step's state in these birds' tracks"),
    ],
    "survival": [
        *_budgets("from the variation between animals or observations"),
        Chart(
            "transitions",
            "Transition diagram",
            "An arrow is as wide as the probability that a stay ends that way, and has the colour "
            "of the state that it leaves. Circles grow with the share of time.",
            lambda findings, _: draw_transition_diagram(
                findings.table("transitions"), findings.table("budget"), findings.colours
            ),
        ),
        Chart(
            "survival",
            "Survival curves: how long stays last",
            "The share of stays that last at least this long. The coloured line and its 95% band "
            "are the model's. Where the black steps leave the band, the model misses the data.",
            lambda findings, _: draw_survival(
                findings.table("curves"), findings.table("observed_curves"), findings.colours
            ),
        ),
        Chart(
            "hazards",
            "Hazard curves: when each exit is taken",
            "The rate of each exit among stays that have lasted this long, with 95% bands. Dots "
            "are observed rates. A falling curve means that long stays tend to go on.",
            lambda findings, _: draw_hazards(
                findings.table("curves"), findings.table("observed_curves"), findings.colours
            ),
        ),
    ],
}
