"""The tables of a comparison of treatments."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.wording import Row, estimate, time_estimate
from analysis.models.compare.findings import MEASURES
from analysis.models.compare.summary import CompareSummary
from frontend.dashboards.compare.charts import heading, is_a_time
from frontend.dashboards.parts import Columns, Findings, Table, listing
from frontend.dashboards.shared.bouts import bout_tables
from frontend.dashboards.shared.differences import TESTED, TESTED_CAPTION
from frontend.dashboards.shared.surroundings import place_tables
from frontend.dashboards.shared.tables import coverage

_MOST_ROWS = 400


def tables(findings: Findings) -> Iterator[Table]:
    if findings.has("contrasts") and findings.table("contrasts")["se"].notna().any():
        for (name, level, versus), rows in findings.table("contrasts").groupby(
            ["variable", "level", "versus"], sort=False
        ):
            yield _difference(findings, rows, name, level, versus)
    else:
        yield _means(findings.table("means"))
    if findings.has("sample_sizes"):
        for name, rows in findings.table("sample_sizes").groupby("variable", sort=False):
            yield _sample_sizes(rows, findings.summary_as(CompareSummary)["replicates"][name], name)
    yield from bout_tables(findings)
    yield from place_tables(findings)
    if findings.has("coverage"):
        yield coverage(findings)


def _measured(row: Row, centre: str) -> str:
    if is_a_time(row["measure"]):
        return time_estimate(row, centre)
    return estimate(row, centre, factor=MEASURES[row["measure"]][3])


def _means(rows: pd.DataFrame) -> Table:
    columns: Columns = {
        "Behaviour": "state",
        "Measure": lambda row: heading(row["measure"]),
        "Level": lambda row: f"{row['variable']}={row['level']}",
        "Mean": lambda row: _measured(row, "mean"),
        "Replicates": "replicates",
    }
    caption = "No two levels have replicates, so these only describe what was seen."
    table = listing("The levels' means", caption, rows.head(_MOST_ROWS), columns)
    return table._replace(after="means", for_journal=True)


def _difference(
    findings: Findings, rows: pd.DataFrame, name: str, level: str, versus: str
) -> Table:
    means = findings.table("means").query("variable == @name")
    by_level = {(it["state"], it["measure"], it["level"]): it for it in means.to_dict("records")}

    def mean(row: Row, side: str) -> str:
        own = by_level[row["state"], row["measure"], side]
        return _measured(own, "mean")

    columns: Columns = {
        "Behaviour": "state",
        "Measure": lambda row: heading(row["measure"]),
        f"At {versus}": lambda row: mean(row, versus),
        f"At {level}": lambda row: mean(row, level),
        "Difference": lambda row: _measured(row, "difference"),
        **TESTED,
    }
    caption = "Means and their difference, with 95% intervals, and the clear ones first. "
    caption += TESTED_CAPTION
    rows = rows.sort_values("clear", ascending=False, kind="stable")
    table = listing(f"{name}: {level} against {versus}", caption, rows, columns)
    has_many = findings.table("contrasts").groupby(["variable", "level", "versus"]).ngroups > 1
    return table._replace(
        after="means", for_journal=True, folded=has_many and not rows["clear"].any()
    )


def _sample_sizes(rows: pd.DataFrame, units: str, name: str) -> Table:
    def count(value: float) -> str:
        return "over 1,000" if pd.isna(value) else f"{value:,.0f}"

    def cell(row: Row) -> str:
        if pd.isna(row["lower"]):
            return count(row["units"])
        return f"{count(row['units'])} ({count(row['lower'])} to {count(row['upper'])})"

    effects, body = rows["effect_percent"].unique(), []
    for (state, measure, animals), own in rows.groupby(
        ["state", "measure", "animals_each"], sort=False
    ):
        cells = {row["effect_percent"]: cell(row) for row in own.to_dict("records")}
        body.append(
            [state, heading(measure), f"{animals:g}", *(cells.get(it, "") for it in effects)]
        )
    caption = (
        f"The {units} at each level of {name} that give a power of 80%, for one measure that is "
        "chosen beforehand. The range in brackets follows from the 95% interval of the variance. "
        "To survive a search through all measures takes more, as sample_sizes.csv shows."
    )
    header = ["Behaviour", "Measure", "Animals in each", *(f"To find {it:+g}%" for it in effects)]
    title = f"How many {units} next time"
    return Table(title, caption, header, body[:_MOST_ROWS], len(body) > 30, after="power")
