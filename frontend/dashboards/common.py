"""Charts and tables that several analyses have."""

import plotly.graph_objects as go

from frontend.dashboards.parts import (
    Chart,
    Columns,
    Findings,
    Table,
    estimate,
    formatted,
    has,
    listing,
)
from frontend.figures.budget import draw_budget, draw_budget_by
from frontend.figures.chains import draw_chains


def _groups(findings: Findings) -> list[str]:
    return [group for group in findings.table("budget")["group"].unique() if group != "all"]


def budget_charts(intervals: str) -> list[Chart]:
    return [
        Chart(
            "budget",
            "Activity budget",
            f"Each state's share of the time. Whiskers are 95% intervals, {intervals}.",
            lambda findings, _: draw_budget(findings.table("budget"), findings.colours),
        ),
        Chart(
            "budget_by",
            "Activity budget by animal or group",
            "The same shares for each animal, or for each level of a column of your file.",
            lambda findings, choice: draw_budget_by(
                findings.table("budget"), _groups(findings)[choice], findings.colours
            ),
            _groups,
            "By",
        ),
    ]


def _traced(findings: Findings) -> list[str]:
    return list(findings.table("traces")["parameter"].unique())


def _chains(findings: Findings, choice: int) -> go.Figure:
    tables = (findings.table(name) for name in ("traces", "ranks"))
    return draw_chains(*(it[it["parameter"] == _traced(findings)[choice]] for it in tables))


CHAINS = Chart(
    "chains",
    "The sampler's chains",
    "For the parameters that mixed worst. The four traces should overlap with no drift, and each "
    "chain should have about a tenth of its draws in each tenth of the ranks.",
    _chains,
    _traced,
    "Parameter",
    has("traces"),
)


def ranking(findings: Findings, unit: str) -> Table:
    table = findings.table("candidates")
    columns: Columns = {
        **({"State": "state"} if "state" in table else {}),
        "Rank": "rank",
        "Model": "formula",
        "Behind the best": lambda row: f"{-row['difference']:z.1f}",
        "Standard error": formatted("difference_se", ".1f"),
        "Unreliable scores": "unreliable_units",
        "Verdict": "verdict",
    }
    caption = (
        f"How well each predicts a {unit} that it has not seen (PSIS-LOO). One that is behind by "
        "less than twice the standard error is about as good as the best."
    )
    return listing("Models ranked by cross-validation", caption, table, columns)


def prior_table(findings: Findings) -> Table:
    return listing(
        "Priors",
        "To change one, give NAME=VALUE under the model's settings, and fit again.",
        findings.table("priors"),
        {"Name": "prior", "Value": "value", "Meaning": "meaning"},
        folded=True,
    )


def all_parameters(findings: Findings, caption: str) -> Table:
    columns: Columns = {
        "Parameter": "parameter",
        "Level": "level",
        "Estimate": estimate,
        "Effective draws": formatted("ess", ",.0f"),
        "R-hat": formatted("rhat", ".3f"),
    }
    title = "All parameters, with their diagnostics"
    return listing(title, caption, findings.table("parameters"), columns, folded=True)


def transition_matrix(findings: Findings, caption: str) -> Table:
    states, transitions = findings.summary["states"], findings.table("transitions")
    cells = {
        (row["from"], row["to"]): f"{row['probability']:.3f}\n"
        f"({row['lower']:.3f} to {row['upper']:.3f})"
        for row in transitions.to_dict("records")
    }
    rows = [
        [f"from {source}", *(cells.get((source, target), "") for target in states)]
        for source in transitions["from"].unique()
    ]
    header = ["", *(f"to {state}" for state in states)]
    return Table("Transitions", f"{caption} Posterior means with 95% intervals.", header, rows)
