"""The charts of what hidden states are like, of what drives them, and of whether they suit."""

from collections.abc import Callable

import plotly.graph_objects as go

from frontend.dashboards.common_charts import CHAINS
from frontend.dashboards.parts import Chart, Findings, chosen, distinct
from frontend.figures.checks import draw_autocorrelations, draw_check
from frontend.figures.densities import STREAMS, draw_densities
from frontend.figures.residuals import draw_residuals
from frontend.figures.stays import draw_stays
from frontend.figures.switching import draw_switching

_CHECKS = {
    "budget": "Budget",
    "stays": "Stay durations",
    "switches": "Switches in a segment",
    "autocorrelation": "Autocorrelation",
}


def _checks(findings: Findings) -> list[str]:
    return [check for check in _CHECKS if check in set(findings.table("checks")["check"])]


def _check(findings: Findings, choice: int) -> go.Figure:
    checks, check = findings.table("checks"), _checks(findings)[choice]
    draw = draw_autocorrelations if check == "autocorrelation" else draw_check
    return draw(checks[checks["check"] == check], findings.colours)


def _switching(long_run: bool) -> Callable[[Findings, int], go.Figure]:
    def draw(findings: Findings, choice: int) -> go.Figure:
        rows = chosen(findings, "switching", "variable", choice)
        rows = rows[
            (rows["from"].isin(list(findings.colours)) != long_run) & (rows["from"] != rows["to"])
        ]
        rows = rows.assign(panel="" if long_run else "from " + rows["from"])
        return draw_switching(
            rows, findings.colours, "Share of time" if long_run else "Chance in a step"
        )

    return draw


STATE_CHARTS = [
    Chart(
        "switching",
        "switching",
        "What drives switching",
        "The chance of each switch in one step, with 95% bands. Overlapping bands do not rule out "
        "an effect, and a slope does not show one: the findings say which are clear.",
        _switching(long_run=False),
        distinct("switching", "variable"),
        "Against",
    ),
    Chart(
        "long_run",
        "switching",
        "The budget in the long run",
        "The share of time that each state would get if things stayed at this value, with 95% "
        "bands.",
        _switching(long_run=True),
        distinct("switching", "variable"),
        "Against",
    ),
    Chart(
        "densities",
        "densities",
        "What each state looks like",
        "Grey bars are the measurements. Each coloured line is a state's distribution, weighted by "
        "its share; their sum, in black, should follow the bars.",
        lambda findings, _: draw_densities(findings.table("densities"), findings.colours),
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
        check=True,
    ),
    Chart(
        "stays",
        "stays",
        "How long stays last",
        "Crosses are the stays in your tracks. They should lie in the band, which holds 95% of the "
        "studies simulated from the model. If not, try giving stays a typical length.",
        lambda findings, choice: draw_stays(
            chosen(findings, "stays", "model", choice), findings.colours
        ),
        distinct("stays", "model"),
        "Under",
        check=True,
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
        check=True,
    ),
    CHAINS,
]
