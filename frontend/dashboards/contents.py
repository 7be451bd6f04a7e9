"""The charts and tables of a result."""

from typing import Any

from frontend.dashboards import (
    budget,
    survival_charts,
    survival_tables,
    track_charts,
    track_tables,
)
from frontend.dashboards.parts import Chart, Findings

_CONTENTS = {
    "flight": (track_charts.CHARTS, track_tables.tables),
    "movement": (track_charts.CHARTS, track_tables.tables),
    "survival": (survival_charts.CHARTS, survival_tables.tables),
    "budget": (budget.CHARTS, budget.tables),
}


def charts_of(findings: Findings) -> list[Chart]:
    return [chart for chart in _CONTENTS[findings.summary["model"]][0] if chart.applies(findings)]


def describe(findings: Findings) -> dict[str, Any]:
    """The context of the template `results.html`."""
    model = findings.summary["model"]
    return {
        "summary": findings.summary,
        "description": f"frontend/models/{model}.html",
        "charts": [(chart, chart.choices(findings)) for chart in charts_of(findings)],
        "tables": list(_CONTENTS[model][1](findings)),
    }
