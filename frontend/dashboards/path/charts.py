"""The charts of a path: where it lies, how sure that is, and whether the walk suits the fixes."""

import pandas as pd
import plotly.graph_objects as go

from frontend.dashboards.parts import Chart, Findings, Section, chosen, distinct, rows_by
from frontend.dashboards.shared.charts import CHAINS
from frontend.dashboards.shared.trips import TRIPS
from frontend.figures.hidden_states.residuals import draw_residuals
from frontend.figures.path.over_time import draw_positions, draw_speeds
from frontend.figures.path.path_map import draw_path_map
from frontend.figures.style import colours_of
from frontend.figures.tracks.track_map import Backdrop

_animals = distinct("path", "animal")
_own_path = rows_by("path", "animal")


def _views(findings: Findings) -> list[str]:
    animals = _animals(findings)
    return ["all animals", *animals] if len(animals) > 1 else animals


def _mapped(findings: Findings, choice: int) -> pd.DataFrame:
    if len(_animals(findings)) > 1 and choice:
        return _own_path(findings, choice - 1)
    return findings.table("path")


def _fixes_of(findings: Findings, path: pd.DataFrame) -> pd.DataFrame:
    fixes = findings.table("path_fixes")
    return fixes[fixes["animal"].isin(path["animal"].unique())]


def _map(findings: Findings, choice: int) -> go.Figure:
    relief = findings.table("relief").query("animal == ''") if findings.has("relief") else None
    backdrop = Backdrop(relief, findings.summary["area"], findings.tiles_url)
    path, colours = _mapped(findings, choice), colours_of(_animals(findings))
    return draw_path_map(path, _fixes_of(findings, path), colours, backdrop)


def _colour(findings: Findings, choice: int) -> str:
    return list(colours_of(_animals(findings)).values())[choice]


def _positions(findings: Findings, choice: int) -> go.Figure:
    path = _own_path(findings, choice)
    return draw_positions(
        path, _fixes_of(findings, path), _colour(findings, choice), findings.clock
    )


def _speeds(findings: Findings, choice: int) -> go.Figure:
    return draw_speeds(_own_path(findings, choice), _colour(findings, choice), findings.clock)


CHARTS = [
    Chart(
        "map",
        "path",
        "The path over the fixes",
        "The line is the path, and the dots are the fixes; a cross is one that is doubted. The "
        "pale ellipses are the 95% regions of some of the positions.",
        _map,
        _views,
        "Show",
        in_report=4,
        rows=_mapped,
        section=Section.TRACKS,
        hint="Drag a box to zoom in, and click twice to go back.",
    ),
    Chart(
        "positions",
        "path",
        "Position over time",
        "The path with its 95% band, and the fixes. Fixes far "
        "off the path may lie outside the view.",
        _positions,
        _animals,
        "Animal",
        in_report=3,
        rows=_own_path,
        section=Section.TRACKS,
        hint="Drag across a few days to see them.",
    ),
    Chart(
        "speeds",
        "path",
        "Speed over time",
        "In a straight line from each position to the next, with its 95% band. Where the fixes "
        "are few or rough, the band is wide and the line tends to the animal's usual speed.",
        _speeds,
        _animals,
        "Animal",
        in_report=3,
        rows=_own_path,
        section=Section.TRACKS,
    ),
    Chart(
        "residuals",
        "residuals",
        "One-step residuals",
        "How surprising each fix was, given those before it and its own weight. If the model "
        "suits, the dots follow the line and the bars are near zero.",
        lambda findings, choice: draw_residuals(chosen(findings, "residuals", "stream", choice)),
        distinct("residuals", "stream"),
        "Towards the",
        rows=rows_by("residuals", "stream"),
        section=Section.CHECKS,
    ),
    TRIPS,
    CHAINS,
]
