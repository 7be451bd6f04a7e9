"""The charts of a classifier: how good it is, and then its states."""

import plotly.graph_objects as go

from analysis.models.classifier.summary import ClassifierSummary
from frontend.dashboards.parts import Chart, Findings, Section
from frontend.dashboards.shared.charts import budget_charts
from frontend.dashboards.shared.places import LINKED_VIEWS
from frontend.dashboards.shared.ranges import RANGES
from frontend.dashboards.shared.risk import HEIGHTS, RISK_MAP, was_assessed
from frontend.dashboards.shared.scores import CALIBRATION, SCORES, scored_on
from frontend.dashboards.shared.trips import TRIPS
from frontend.figures.scores import draw_confusion, draw_importances


def _confusion(findings: Findings, _: int) -> go.Figure:
    return draw_confusion(findings.table("confusion"))


def _signals(findings: Findings, _: int) -> go.Figure:
    return draw_importances(findings.table("signals"))


CHARTS = [
    SCORES,
    Chart(
        "confusion",
        "confusion",
        "What is mistaken for what",
        "Each row has the steps with one of your labels, by the behaviour that the classifier gave "
        "them. The shade is their share of that row, so a perfect classifier has a dark diagonal.",
        _confusion,
        remark=scored_on,
        section=Section.LABELS,
    ),
    CALIBRATION,
    Chart(
        "signals",
        "signals",
        "What the classifier goes by",
        "How much each signal helped its trees to tell the behaviours apart. Signals that say the "
        "same thing share the credit, and those that are measured in many ways get more of it. Ask "
        "whether the leading ones would mean the same in other animals, or with other tags.",
        _signals,
        section=Section.LABELS,
    ),
    *LINKED_VIEWS,
    *budget_charts("from the variation between replicates and the doubt about states"),
    RISK_MAP,
    HEIGHTS,
    RANGES,
    TRIPS,
]


def leads(findings: Findings) -> list[str]:
    """One that is applied to data with no labels has only its training's scores."""
    summary = findings.summary_as(ClassifierSummary)
    asked = ["risk_map", "heights"] if was_assessed(findings) else []
    return [*asked, *(["confusion"] if summary["labelled_steps"] else []), "budget"]
