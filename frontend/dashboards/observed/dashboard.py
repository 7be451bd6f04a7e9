"""The dashboard of a dataset, before any fit."""

from collections.abc import Iterator

from frontend.dashboards.parts import Columns, Dashboard, Findings, Table, formatted, listing
from frontend.dashboards.shared.bouts import ACTOGRAM, PAUSES, bout_tables
from frontend.dashboards.shared.charts import TIMELINE, TRANSITIONS, budget_charts

CHARTS = [
    TIMELINE,
    *budget_charts("from the variation between replicates, such as pens or animals"),
    TRANSITIONS,
    ACTOGRAM,
    PAUSES,
]


def tables(findings: Findings) -> Iterator[Table]:
    yield from bout_tables(findings)
    if findings.has("raters"):
        columns: Columns = {
            "Raters": lambda row: f"{row['rater']} and {row['versus']}",
            "Behaviour": "behaviour",
            "Observations": "observations",
            "Overlap": formatted("overlap", ".0%"),
            "Kappa": formatted("kappa", "z.2f"),
        }
        caption = (
            "Over the time that both scored. The overlap is the time that both gave a behaviour, "
            "as a share of the time that either did. Cohen's kappa is 1 for full agreement, and 0 "
            "for chance."
        )
        yield listing("Agreement between raters", caption, findings.table("raters"), columns)


DASHBOARD = Dashboard(CHARTS, tables, leads=lambda findings: ["budget", "timeline"])
