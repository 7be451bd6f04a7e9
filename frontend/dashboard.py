"""What the dashboard and the report show of a result."""

from typing import Any

from frontend.charts import CHARTS, Findings
from frontend.tables import result_tables


def describe(findings: Findings) -> dict[str, Any]:
    """The context of the template `results.html`."""
    charts = CHARTS[findings.summary["model"]]
    return {
        "summary": findings.summary,
        "charts": [(chart, chart.choices(findings)) for chart in charts],
        "tables": result_tables(findings),
    }
