"""The dashboard of a comparison of budgets."""

from collections.abc import Iterator

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import Row, estimate
from frontend.dashboards.common_charts import CHAINS, TIMELINE, budget_charts
from frontend.dashboards.common_tables import all_parameters, ranking
from frontend.dashboards.exposure import exposure_tables
from frontend.dashboards.parts import (
    Chart,
    Columns,
    Findings,
    Table,
    chosen,
    distinct,
    formatted,
    listing,
    rows_by,
)
from frontend.figures.budget import draw_estimates
from frontend.figures.intervals import draw_intervals

_MOST_LEVELS_DRAWN = 60


def _estimates(findings: Findings, _: int) -> go.Figure:
    rows = findings.table("estimates")
    own = findings.table("own_shares") if findings.has("own_shares") else rows.head(0)
    return draw_estimates(rows, own, findings.colours)


def _random_effects(findings: Findings, choice: int) -> go.Figure:
    rows = chosen(findings, "random_effects", "grouping", choice)
    rows = rows.groupby("state", sort=False).head(_MOST_LEVELS_DRAWN)
    rows = rows.assign(
        panel=rows["state"],
        name=rows["level"] + (", " + rows["term"]).where(rows["term"] != "Intercept", ""),
        colour=rows["state"].map(findings.colours),
    )
    return draw_intervals(rows, {"title": "Effect on the log odds"}, reference=0)


CHARTS = [
    Chart(
        "estimates",
        "estimates",
        "Estimated shares by group",
        "Each group's share with its 95% interval, over the animals' own as small dots. To tell "
        "whether two groups differ, read the table of contrasts: intervals can overlap when they "
        "do.",
        _estimates,
    ),
    Chart(
        "random_effects",
        "random_effects",
        "Random effects",
        "How far each animal or other level lies from the typical one, with 95% intervals. The "
        f"first {_MOST_LEVELS_DRAWN} are drawn; random_effects.csv has all.",
        _random_effects,
        distinct("random_effects", "grouping"),
        "Of",
        rows=rows_by("random_effects", "grouping"),
    ),
    *budget_charts("taken from the data alone, with no state left out"),
    TIMELINE,
    CHAINS,
]


def _contrasts(findings: Findings) -> Table:
    rows = findings.table("contrasts")
    columns: Columns = {
        "State": "state",
        "Comparison": lambda row: f"{row['variable']}: {row['level']} less {row['versus']}",
        "Within": "within",
        "Difference": lambda row: estimate(row, "difference", factor=100),
    }
    caption = (
        "Differences in share, in percentage points, with 95% intervals. With many rows, about one "
        "in twenty will leave out zero by chance."
    )
    if "clear" not in rows:
        columns["Probability that it is over 0"] = formatted("p_greater", ".3f")
        return listing("Contrasts between groups", caption, rows, columns)
    columns |= {
        "Observed": lambda row: "" if pd.isna(row["observed"]) else f"{100 * row['observed']:z.1f}",
        "Replicates": "replicates",
        "Clear": _verdict,
    }
    caption += " A clear one survives the search through all of them."
    rows = rows.sort_values("clear", ascending=False, kind="stable")
    return listing("Contrasts between groups", caption, rows, columns)


def _verdict(contrast: Row) -> str:
    if not contrast["searched"]:
        return "not judged"
    return "yes" if contrast["clear"] else "no"


def tables(findings: Findings) -> Iterator[Table]:
    if findings.has("contrasts"):
        yield _contrasts(findings)
    if findings.has("candidates"):
        yield ranking(findings, "track or observation")
    if findings.has("exposure"):
        yield from exposure_tables(findings)
    yield all_parameters(
        findings,
        "Posterior medians with 95% intervals, on the log odds of a share. The residual SD is "
        "that between tracks or observations.",
    )
