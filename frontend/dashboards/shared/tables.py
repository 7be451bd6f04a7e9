"""Tables that several analyses have."""

from analysis.core.wording import estimate
from frontend.dashboards.parts import Columns, Findings, Table, formatted, listing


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
