"""The sentences, charts and tables of a result."""

from dataclasses import replace
from typing import TypedDict
from urllib.parse import urlencode

import pandas as pd
import plotly.graph_objects as go

from analysis.core.citations import JOHNSON, LANGROCK, MCCLINTOCK
from analysis.core.findings import count_searched
from analysis.core.summaries import Summary
from analysis.models.classifier.summary import ClassifierSummary
from analysis.models.hidden_states.summary import StatesSummary
from analysis.models.path.record import PATH
from analysis.registry import ANALYSES, outputs_of
from analysis.sequences.groups import BY
from analysis.sequences.selected import OutdatedError
from frontend.dashboards.layout import Offered, Part, arrange
from frontend.dashboards.parts import Chart, Findings, Table
from frontend.dashboards.registry import dashboard_of
from frontend.dashboards.shared.classifier_methods import describe_classifier
from frontend.dashboards.shared.data_methods import describe_data
from frontend.dashboards.shared.state_methods import WALK, describe_states
from frontend.dashboards.shared.surroundings import place_methods
from frontend.figures.style import (
    USUAL_WIDTH,
    draw_message,
    drawn_at,
    label,
    with_note,
    with_short_titles,
)
from frontend.figures.words import in_words
from tracks.clock import describe_clock, zone_name


class Shown(TypedDict):
    """The context of the templates under `results/`."""

    summary: Summary
    sentences: list[str]
    searched: int
    misfits: list[str]
    data_methods: list[str]
    state_methods: list[str]
    place_methods: list[str]
    description: str
    citations: list[str]
    charts: list[Offered]
    tables: list[Table]
    lead: Offered | None
    parts: list[Part]
    follows: bool
    selected: bool
    view_query: str
    clock_sentence: str
    # What the times of a selection are typed in, and those that are chosen.
    time_unit: str
    times: dict[str, str]
    animals: list[str]
    groups: list[tuple[str, list[str]]]


def charts_of(findings: Findings, name: str | None = None) -> list[Chart]:
    charts = dashboard_of(findings.summary["model"]).charts
    return [
        replace(it, caption=f"{it.caption} {it.remark(findings)}".strip())
        for it in charts
        if name in (None, it.name) and findings.has(it.data) and it.applies(findings)
    ]


def draw(chart: Chart, findings: Findings, choice: int, width: int = USUAL_WIDTH) -> go.Figure:
    """Laid out for so many pixels."""
    with drawn_at(width):
        figure = with_short_titles(_draw_with_note(chart, findings, choice))
    names = {label(state): label(name) for state, name in findings.described.items()}
    for trace in figure.data:
        if trace.name in names:
            trace.name = names[trace.name]
    return figure


def _draw_with_note(chart: Chart, findings: Findings, choice: int) -> go.Figure:
    """Under a selection, the figure itself says what it shows, so that a saved copy does too."""
    if not findings.selection:
        return with_note(chart.draw(findings, choice))
    note = "Not limited to the selected animals or times."
    if chart.follows:
        note = f"Selected: {label(findings.selection.in_words(findings.clock))}."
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
    return list(outputs_of(findings.summary["model"]).describe(findings))


def _view_query(findings: Findings) -> str:
    """What each figure's address must say, for it to show what the page does."""
    query = findings.selection.as_query() | ({"tiles": "1"} if findings.tiles_url else {})
    return f"?{urlencode(query)}" if query else ""


def _citations(findings: Findings) -> list[str]:
    summary = findings.summary_as(StatesSummary)
    models = [ANALYSES.get(name) for name in (summary["model"], summary.get("decoded_by", ""))]
    cited = {work for analysis in models if analysis for work in analysis.citations}
    if summary.get("dwell"):
        cited.add(LANGROCK)
    if summary.get("drawn_paths"):
        cited |= {JOHNSON, MCCLINTOCK}
    return sorted(cited)


def _state_methods(findings: Findings) -> list[str]:
    if findings.by_classifier:
        return describe_classifier(findings.summary_as(ClassifierSummary))
    if findings.summary["model"] == PATH.name:
        return [WALK]
    return describe_states(findings.summary_as(StatesSummary))


def _worded(table: Table, states: list[str]) -> Table:
    if table.verbatim:
        return table
    header, *rows = ([in_words(it, states) for it in row] for row in (table.header, *table.rows))
    title, caption = in_words(table.title), in_words(table.caption)
    return table._replace(title=title, caption=caption, header=header, rows=rows)


def _offered(chart: Chart, findings: Findings, states: list[str]) -> Offered:
    choices = [in_words(it, states) for it in chart.choices(findings)]
    return Offered(chart, choices, chart.opens_on(findings) if choices else 0)


def describe(findings: Findings) -> Shown:
    dashboard, groups = dashboard_of(findings.summary["model"]), []
    if findings.has("budget"):
        levels = findings.table("budget")[["group", "level"]].drop_duplicates()
        groups = [(name, list(own)) for name, own in levels.groupby("group", sort=False)["level"]]
    columns = set(findings.table("timeline")) if findings.has("timeline") else set()
    recorded, states = findings.summary.get("clock"), findings.summary.get("states", [])
    charts = [_offered(chart, findings, states) for chart in charts_of(findings)]
    tables = [_worded(table, states) for table in dashboard.tables(findings)]
    leads = (it for name in dashboard.leads(findings) for it in charts if it.chart.name == name)
    return {
        "summary": findings.summary,
        "sentences": [in_words(it, states) for it in sentences_of(findings)],
        "searched": count_searched(findings),
        "misfits": [it["check"] for it in findings.summary.get("checks", []) if it["misfit"]],
        "description": dashboard.methods,
        "citations": _citations(findings),
        "charts": charts,
        "tables": tables,
        "lead": next(leads, None),
        "parts": arrange(charts, tables),
        "follows": any(it.chart.follows for it in charts),
        "selected": bool(findings.selection),
        "view_query": _view_query(findings),
        "clock_sentence": describe_clock(recorded) if recorded else "",
        "time_unit": zone_name(findings.clock) if findings.clock else "s",
        "times": findings.selection.in_fields(findings.clock),
        "data_methods": describe_data(findings.summary),
        "state_methods": _state_methods(findings),
        "place_methods": list(place_methods(findings)),
        "animals": dict(groups).get("animal", []),
        "groups": [(name, own) for name, own in groups if BY + name in columns],
    }
