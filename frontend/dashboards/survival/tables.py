"""The tables of a survival analysis."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.wording import Row, estimate, length_of_time, plain, time_estimate
from frontend.dashboards.parts import Columns, Findings, Section, Table, formatted, listing, within
from frontend.dashboards.shared.bouts import bout_tables
from frontend.dashboards.shared.differences import verdict_of
from frontend.dashboards.shared.parameters import all_parameters, prior_table
from frontend.dashboards.shared.surroundings import place_tables
from frontend.dashboards.shared.tables import (
    coverage,
    ranking,
    transition_matrix,
)

_QUANTITIES = {
    "median_s": "Median stay",
    "mean_s": "Mean stay",
    "share": "Share of time in the long run",
    "probability": "Probability",
    "between_sd": "SD between animals",
    "within_sd": "SD within",
    "ratio": "Ratio of their variances",
    "repeatability_of_observations": "Repeatability of an observation",
    "repeatability_of_stays": "Repeatability of one stay",
}
_MOST_CONTRASTS = 400


def tables(findings: Findings) -> Iterator[Table]:
    if findings.has("coverage"):
        yield coverage(findings)
    if findings.has("candidates"):
        yield ranking(findings, "stay")
    if findings.has("contrasts"):
        yield _contrasts(findings.table("contrasts"))._replace(
            for_journal=True, section=Section.EFFECTS
        )
    if findings.summary["spec"]["scheme"] == "competing":
        answers = findings.table("answers").query("animals == 'population' and to == 'any'")
        at = (", at " + answers["setting"]).where(answers["setting"] != "all", "")
        caption = (
            "For the population of animals like these, with 95% intervals. The shares are what the "
            "model implies. Where it misses the data, the observed value stands in its place."
        )
        stays = _side_by_side("Stays", caption, answers.assign(name=answers["from"] + at))
        matrix = transition_matrix(findings, "The probability that a stay ends in each state.")
        yield from within(
            Section.STAYS, stays._replace(for_journal=True, folded=len(stays.rows) > 30), matrix
        )
    yield from bout_tables(findings)
    yield from place_tables(findings)
    if findings.has("variances"):
        rows = findings.table("variances")
        caption = (
            "On the scale of the coefficients. A repeatability is the share of the variance that "
            "lies between animals: of an observation's average, or of a single stay. It needs "
            "three animals that made the transition in more than one observation."
        )
        repeats = rows["quantity"].str.startswith("repeatability").any()
        title = "Repeatability" if repeats else "How animals differ"
        table = _side_by_side(title, caption, rows.assign(name=transition_names(rows)))
        yield table._replace(folded=len(table.rows) > 20, section=Section.DETAILS)
    if findings.has("sequences"):
        yield listing(
            "The likeliest sequences",
            "The chance that a stay begins each run of three. If the observed shares differ, the "
            "previous behaviour matters.",
            findings.table("sequences").head(10),
            {
                "Sequence": lambda row: f"{row['first']} → {row['second']} → {row['third']}",
                "Probability": lambda row: estimate(row, "probability"),
                "Observed": formatted("observed", ".3f"),
            },
        )._replace(section=Section.DETAILS)
    yield prior_table(findings)
    yield all_parameters(
        findings,
        "Posterior medians with 95% intervals. The larger a coefficient, the later an exit "
        "comes. With a free shape it is on minus the log of the hazard, and with a family on the "
        "log of the mean time in seconds (for a lognormal, the median), were there no other exits. "
        "sd is the spread of a grouping, or of a curve, on that scale.",
    )


def transition_names(rows: pd.DataFrame) -> pd.Series:
    """A row from any state to any is of them all."""
    return (rows["from"] + " → " + rows["to"]).replace("any → any", "all transitions alike")


def _answer(row: Row) -> str:
    is_a_time = row["quantity"].endswith("_s") and row.get("measure") != "ratio"
    if row.get("misfit") and pd.notna(seen := row["observed"]):
        return f"{length_of_time(seen, 3) if is_a_time else plain(seen)} (observed)"
    return time_estimate(row) if is_a_time else estimate(row)


def _side_by_side(title: str, caption: str, rows: pd.DataFrame) -> Table:
    quantities = [name for name in _QUANTITIES if name in set(rows["quantity"])]
    cells = {(row["name"], row["quantity"]): _answer(row) for row in rows.to_dict("records")}
    body = [
        [name, *(cells.get((name, it), "") for it in quantities)] for name in rows["name"].unique()
    ]
    return Table(title, caption, ["", *(_QUANTITIES[name] for name in quantities)], body)


def _contrasts(contrasts: pd.DataFrame) -> Table:
    rows = contrasts[contrasts["animals"] == "population"]
    rows = rows[(rows["quantity"] != "mean_s") | rows.get("clear", False)]
    whole = rows["to"] == "any"
    rows = rows[whole | (rows["quantity"] == "probability") | ~whole.any()]

    def what(row: Row) -> str:
        where = row["from"] if row["to"] == "any" else f"{row['from']}>{row['to']}"
        return f"{where}: {_QUANTITIES[row['quantity']].lower()}"

    columns: Columns = {
        "What": what,
        "Comparison": lambda row: f"{row['setting']} against {row['versus']}",
        "As a": "measure",
        "Estimate": _answer,
    }
    caption = "For the population. Each 95% interval is of that contrast alone"
    if "clear" in rows:
        rows = rows.sort_values("clear", ascending=False, kind="stable")
        columns |= {"Replicates": "replicates", "Clear": verdict_of}
        caption += "; one is clear only if it survives the search through all of them"
    caption += f". These are the first {_MOST_CONTRASTS} at most; contrasts.csv has all."
    return listing("Contrasts", caption, rows.head(_MOST_CONTRASTS), columns, folded=len(rows) > 40)
