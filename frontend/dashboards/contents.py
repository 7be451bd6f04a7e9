"""The sentences, charts and tables of a result."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import urlencode

import pandas as pd
import plotly.graph_objects as go

from analysis.core.findings import count_searched, describe_result
from analysis.sequences.groups import BY
from analysis.sequences.selected import OutdatedError
from frontend.dashboards import (
    budget,
    observed,
    survival_charts,
    survival_tables,
    track_charts,
    track_tables,
)
from frontend.dashboards.data_methods import describe_data
from frontend.dashboards.parts import Chart, Findings, Table
from frontend.figures.style import draw_message, label, with_note


class _Dashboard(NamedTuple):
    charts: list[Chart]
    tables: Callable[[Findings], Iterator[Table]]


_TRACKS = _Dashboard(track_charts.CHARTS, track_tables.tables)
_DASHBOARDS = {
    "flight": _TRACKS,
    "movement": _TRACKS,
    "survival": _Dashboard(survival_charts.CHARTS, survival_tables.tables),
    "budget": _Dashboard(budget.CHARTS, budget.tables),
    "observed": _Dashboard(observed.CHARTS, observed.tables),
}


def charts_of(findings: Findings, name: str | None = None) -> list[Chart]:
    charts = _DASHBOARDS[findings.summary["model"]].charts
    return [
        it
        for it in charts
        if name in (None, it.name) and findings.has(it.data) and it.applies(findings)
    ]


def draw(chart: Chart, findings: Findings, choice: int) -> go.Figure:
    """Under a selection, the figure itself says what it shows, so that a saved copy does too."""
    if not findings.selection:
        return chart.draw(findings, choice)
    note = "This figure does not follow the selection."
    if chart.follows:
        note = f"Selected: {label(findings.selection.in_words(findings.summary['on_clock']))}."
        try:
            if rows_shown(chart, findings, choice).empty:
                return draw_message("Nothing lies within your selection.")
        except OutdatedError as error:
            return draw_message(str(error))
    return with_note(chart.draw(findings, choice), note)


def rows_shown(chart: Chart, findings: Findings, choice: int) -> pd.DataFrame:
    if chart.rows:
        return chart.rows(findings, choice)
    return findings.selected(chart.data) if chart.follows else findings.table(chart.data)


def sentences_of(findings: Findings) -> list[str]:
    """A result that predates stored findings is only described: no effect of it is named."""
    if "findings" in findings.summary:
        return list(findings.summary["findings"])
    return describe_result(findings)


def _view_query(findings: Findings) -> str:
    """What each figure's address must say, for it to show what the page does."""
    query = findings.selection.as_query() | ({"tiles": "1"} if findings.tiles_url else {})
    return f"?{urlencode(query)}" if query else ""


def describe(findings: Findings) -> dict[str, Any]:
    """The context of the templates under `results/`."""
    dashboard, groups = _DASHBOARDS[findings.summary["model"]], []
    if findings.has("budget"):
        levels = findings.table("budget")[["group", "level"]].drop_duplicates()
        groups = [(name, list(own)) for name, own in levels.groupby("group", sort=False)["level"]]
    kind = "tracks" if dashboard is _TRACKS else findings.summary["model"]
    columns = set(findings.table("timeline")) if findings.has("timeline") else set()
    return {
        "summary": findings.summary,
        "sentences": sentences_of(findings),
        "searched": count_searched(findings),
        "misfits": [it["check"] for it in findings.summary.get("checks", []) if it["misfit"]],
        "description": f"frontend/models/{kind}.html",
        "charts": [(chart, chart.choices(findings)) for chart in charts_of(findings)],
        "tables": list(dashboard.tables(findings)),
        "selected": bool(findings.selection),
        "view_query": _view_query(findings),
        "data_methods": describe_data(findings.summary),
        "animals": dict(groups).get("animal", []),
        "groups": [(name, own) for name, own in groups if BY + name in columns],
    }
