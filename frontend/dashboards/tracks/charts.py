"""The charts of hidden states: what they are like, what drives them, and whether they suit."""

import pandas as pd
import plotly.graph_objects as go

from frontend.dashboards.parts import (
    Chart,
    Findings,
    Section,
    chosen,
    distinct,
    rows_by,
    with_clock,
)
from frontend.dashboards.shared.charts import CHAINS, budget_charts
from frontend.dashboards.shared.clearest import by_clearness, clearest_first, place_of_first
from frontend.dashboards.shared.places import LINKED_VIEWS
from frontend.dashboards.shared.ranges import RANGES
from frontend.dashboards.shared.risk import HEIGHTS, RISK_MAP, was_assessed
from frontend.dashboards.shared.scores import CALIBRATION, SCORES
from frontend.dashboards.shared.trips import TRIPS
from frontend.figures.hidden_states.checks import draw_autocorrelations, draw_check
from frontend.figures.hidden_states.densities import STREAMS, draw_densities
from frontend.figures.hidden_states.residuals import draw_residuals
from frontend.figures.hidden_states.stays import draw_stays
from frontend.figures.hidden_states.switching import draw_switching

_CHECKS = {
    "budget": "Budget",
    "stays": "Stay durations",
    "switches": "Switches in a segment",
    "autocorrelation": "Autocorrelation",
}


def _checks(findings: Findings) -> list[str]:
    return [check for check in _CHECKS if check in set(findings.table("checks")["check"])]


def _check_rows(findings: Findings, choice: int) -> pd.DataFrame:
    checks = findings.table("checks")
    return checks[checks["check"] == _checks(findings)[choice]]


def _check(findings: Findings, choice: int) -> go.Figure:
    is_of_lags = _checks(findings)[choice] == "autocorrelation"
    draw = draw_autocorrelations if is_of_lags else draw_check
    return draw(_check_rows(findings, choice), findings.part_colours)


def _switch_rows(findings: Findings, choice: int) -> pd.DataFrame:
    rows = chosen(findings, "switching", "variable", choice)
    return rows[rows["from"].isin(list(findings.part_colours)) & (rows["from"] != rows["to"])]


def _long_run_rows(findings: Findings, choice: int) -> pd.DataFrame:
    rows = chosen(findings, "switching", "variable", choice)
    return rows[~rows["from"].isin(list(findings.part_colours))]


def _draw_switching(findings: Findings, rows: pd.DataFrame, axis_title: str) -> go.Figure:
    rows = rows.assign(variable=with_clock(rows["variable"].iloc[0], findings.clock))
    return draw_switching(rows, findings.part_colours, axis_title)


def _switches(findings: Findings, choice: int) -> go.Figure:
    rows = clearest_first(
        _switch_rows(findings, choice), "from", by_clearness(findings).get("from")
    )
    rows = rows.assign(panel="from " + rows["from"])
    return _draw_switching(findings, rows, "Chance in a step")


def _long_run(findings: Findings, choice: int) -> go.Figure:
    rows = _long_run_rows(findings, choice).assign(panel="")
    return _draw_switching(findings, rows, "Share of time")


def _clearest_variable(findings: Findings) -> int:
    settings = by_clearness(findings).get("setting", [])
    variables = distinct("switching", "variable")(findings)
    return place_of_first([it.partition("=")[0] for it in settings], variables)


def leads(findings: Findings) -> list[str]:
    """By what was asked: the time at risk, an effect, where trips go, or else the states."""
    asked = ["risk_map", "heights"] if was_assessed(findings) else []
    if len(contrasts := by_clearness(findings)):
        is_of_a_switch = (
            contrasts["clear"].iloc[0] and contrasts["quantity"].iloc[0] == "probability"
        )
        asked.append("switching" if is_of_a_switch else "long_run")
    if findings.has("trips"):
        asked.append("ranges")
    return [*asked, *(["track_3d"] if findings.states_from == "flight" else []), "map", "budget"]


CHARTS = [
    *LINKED_VIEWS,
    RISK_MAP,
    HEIGHTS,
    RANGES,
    TRIPS,
    *budget_charts("from the variation between replicates and the doubt about states"),
    SCORES,
    CALIBRATION,
    Chart(
        "switching",
        "switching",
        "What drives switching",
        "The chance of each switch in one step, with 95% bands. Overlapping bands do not rule out "
        "an effect, and a slope does not show one: the findings say which are clear.",
        _switches,
        distinct("switching", "variable"),
        "Against",
        rows=_switch_rows,
        section=Section.EFFECTS,
        opens_on=_clearest_variable,
    ),
    Chart(
        "long_run",
        "switching",
        "The budget in the long run",
        "The share of time that each state would get if things stayed at this value, with 95% "
        "bands.",
        _long_run,
        distinct("switching", "variable"),
        "Against",
        rows=_long_run_rows,
        section=Section.EFFECTS,
        opens_on=_clearest_variable,
    ),
    Chart(
        "densities",
        "densities",
        "What each state looks like",
        "Grey bars are the measurements. Each coloured line is a state's distribution, weighted by "
        "its share; their sum, in black, should follow the bars.",
        lambda findings, _: draw_densities(findings.table("densities"), findings.part_colours),
        section=Section.STATES,
    ),
    Chart(
        "checks",
        "checks",
        "Checks of the model",
        "Dots and whiskers are what studies simulated from the fit show (95% of them). Crosses are "
        "your data, and should lie within the whiskers.",
        _check,
        lambda findings: [_CHECKS[check] for check in _checks(findings)],
        "Check",
        rows=_check_rows,
        section=Section.CHECKS,
    ),
    Chart(
        "stays",
        "stays",
        "How long stays last",
        "Crosses are the stays in your tracks. They should lie in the band, which holds 95% of the "
        "studies simulated from the model. If not, try giving stays a typical length.",
        lambda findings, choice: draw_stays(
            chosen(findings, "stays", "model", choice), findings.part_colours
        ),
        distinct("stays", "model"),
        "Under",
        rows=rows_by("stays", "model"),
        section=Section.CHECKS,
    ),
    Chart(
        "residuals",
        "residuals",
        "Pseudo-residuals",
        "How surprising each measurement was, given those before it. If the model suits, the dots "
        "follow the line and the bars are near zero.",
        lambda findings, choice: draw_residuals(chosen(findings, "residuals", "stream", choice)),
        lambda findings: [STREAMS.get(it, it) for it in distinct("residuals", "stream")(findings)],
        "Of",
        rows=rows_by("residuals", "stream"),
        section=Section.CHECKS,
    ),
    CHAINS,
]
