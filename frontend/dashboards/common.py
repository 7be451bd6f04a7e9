"""Charts and tables that several analyses have."""

from frontend.dashboards.parts import Chart, Columns, Findings, Table, estimate, formatted, listing
from frontend.figures.budget import draw_budget, draw_budget_by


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
