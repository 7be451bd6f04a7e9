"""The tables of a comparison of budgets."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.wording import Row, estimate
from frontend.dashboards.parts import (
    Columns,
    Findings,
    Table,
    formatted,
    listing,
)
from frontend.dashboards.shared.exposure import exposure_tables
from frontend.dashboards.shared.tables import all_parameters, coverage, ranking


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
    if findings.has("coverage"):
        yield coverage(findings)
    if findings.has("exposure"):
        yield from exposure_tables(findings)
    yield all_parameters(
        findings,
        "Posterior medians with 95% intervals, on the log odds of a share. The residual SD is "
        "that between tracks or observations.",
    )
