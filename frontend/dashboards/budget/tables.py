"""The tables of a comparison of budgets."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.wording import estimate
from frontend.dashboards.parts import (
    Columns,
    Findings,
    Section,
    Table,
    formatted,
    listing,
)
from frontend.dashboards.shared.bouts import bout_tables
from frontend.dashboards.shared.differences import verdict_of
from frontend.dashboards.shared.parameters import all_parameters
from frontend.dashboards.shared.surroundings import place_tables
from frontend.dashboards.shared.tables import coverage, ranking


def _estimates(rows: pd.DataFrame) -> Table:
    columns: Columns = {
        "State": "state",
        "Group": "group",
        "Share of time (%)": lambda row: estimate(row, "share", factor=100),
    }
    caption = "The model's, for animals like these, with 95% intervals."
    return listing("Estimated shares", caption, rows, columns, folded=True)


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
        "Clear": verdict_of,
    }
    caption += " A clear one survives the search through all of them."
    rows = rows.sort_values("clear", ascending=False, kind="stable")
    return listing("Contrasts between groups", caption, rows, columns)


def tables(findings: Findings) -> Iterator[Table]:
    if findings.has("estimates"):
        yield _estimates(findings.table("estimates"))._replace(after="estimates", for_journal=True)
    if findings.has("contrasts"):
        yield _contrasts(findings)._replace(for_journal=True, section=Section.EFFECTS)
    if findings.has("candidates"):
        yield ranking(findings, "track or observation")
    if findings.has("coverage"):
        yield coverage(findings)
    yield from bout_tables(findings)
    yield from place_tables(findings)
    yield all_parameters(
        findings,
        "Posterior medians with 95% intervals, on the log odds of a share. The residual SD is "
        "that between tracks or observations.",
    )
