"""The tables of a survival analysis."""

from collections.abc import Iterator

import pandas as pd

from analysis.findings.wording import Row, estimate
from frontend.dashboards.common_tables import (
    all_parameters,
    prior_table,
    ranking,
    transition_matrix,
)
from frontend.dashboards.parts import Findings, Table, formatted, listing

_QUANTITIES = {
    "median_s": "Median stay (s)",
    "mean_s": "Mean stay (s)",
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
    if findings.has("candidates"):
        yield ranking(findings, "stay")
    if findings.has("contrasts"):
        yield _contrasts(findings.table("contrasts"))
    if findings.summary["spec"]["scheme"] == "competing":
        answers = findings.table("answers").query("animals == 'population' and to == 'any'")
        at = (", at " + answers["setting"]).where(answers["setting"] != "all", "")
        caption = "For the population, with 95% intervals. The shares are what the model implies."
        yield _side_by_side("Stays", caption, answers.assign(name=answers["from"] + at))
        yield transition_matrix(findings, "The probability that a stay ends in each state.")
    if findings.has("variances"):
        rows = findings.table("variances")
        caption = (
            "On the log of the time to each exit. A repeatability is the share of the variance "
            "that lies between animals: of an observation's average, or of a single stay."
        )
        table = _side_by_side(
            "Repeatability", caption, rows.assign(name=rows["from"] + ">" + rows["to"])
        )
        yield table._replace(folded=len(table.rows) > 20)
    if findings.has("sequences"):
        yield listing(
            "The likeliest sequences",
            "The chance that a stay begins each run of three. If the observed shares differ, the "
            "previous behaviour matters.",
            findings.table("sequences").head(10),
            {
                "Sequence": lambda row: f"{row['first']} > {row['second']} > {row['third']}",
                "Probability": lambda row: estimate(row, "probability"),
                "Observed": formatted("observed", ".3f"),
            },
        )
    yield prior_table(findings)
    yield all_parameters(
        findings,
        "Posterior medians with 95% intervals. A coefficient is on the log of the mean time in "
        "seconds to an exit (for a lognormal, the median), were there no other exits; sd is the "
        "spread of a grouping on that scale.",
    )


def _side_by_side(title: str, caption: str, rows: pd.DataFrame) -> Table:
    quantities = [name for name in _QUANTITIES if name in set(rows["quantity"])]
    cells = {(row["name"], row["quantity"]): estimate(row) for row in rows.to_dict("records")}
    body = [
        [name, *(cells.get((name, it), "") for it in quantities)] for name in rows["name"].unique()
    ]
    return Table(title, caption, ["", *(_QUANTITIES[name] for name in quantities)], body)


def _contrasts(contrasts: pd.DataFrame) -> Table:
    rows = contrasts[(contrasts["animals"] == "population") & (contrasts["quantity"] != "mean_s")]
    whole = rows["to"] == "any"
    rows = rows[whole | (rows["quantity"] == "probability") | ~whole.any()]

    def what(row: Row) -> str:
        where = row["from"] if row["to"] == "any" else f"{row['from']}>{row['to']}"
        return f"{where}: {_QUANTITIES[row['quantity']].removesuffix(' (s)').lower()}"

    return listing(
        "Contrasts",
        "For the population, with 95% intervals. With many rows, about one in twenty will seem to "
        f"differ by chance. These are the first {_MOST_CONTRASTS} at most; contrasts.csv has all.",
        rows.head(_MOST_CONTRASTS),
        {
            "What": what,
            "Comparison": lambda row: f"{row['setting']} against {row['versus']}",
            "As a": "measure",
            "Estimate": estimate,
            "Probability that it is greater": formatted("p_greater", ".2f"),
        },
        folded=len(rows) > 40,
    )
