"""Tables that several analyses have."""

from collections import defaultdict
from collections.abc import Iterator

from analysis.core.wording import estimate, length_of_time
from analysis.regression.study.design import FEWEST_LEVELS
from analysis.sequences.summary import SequencesSummary
from frontend.dashboards.parts import Columns, Findings, Section, Table, formatted, listing

_MOST_ROWS = 200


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
    ranked = listing("Models ranked by cross-validation", caption, table, columns)
    return ranked._replace(section=Section.EFFECTS, verbatim=True)


def coverage(findings: Findings) -> Table:
    columns: Columns = {
        "Animal": "animal",
        "Tracked for": lambda row: length_of_time(row["tracked_s"], 3),
        "Has a state": formatted("covered", ".0%"),
        "In measured steps": formatted("measured", ".0%"),
        "In longer intervals": formatted("between_fixes", ".0%"),
        "Silent in one place": formatted("stayed", ".0%"),
    }
    caption = (
        "Shares of each animal's time, from its first fix to its last. The budget is of the time "
        "that has a state. A measured step has a fix at both ends. In a longer interval, only the "
        "distance covered is known. A silence of the tag counts if it ends where it began, and "
        "rest seems to be its cause."
    )
    rows = findings.table("coverage")
    table = listing("How much of the time has a state", caption, rows, columns)
    return table._replace(section=Section.TIME)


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
    return Table(
        "Transitions",
        f"{caption} Posterior means with 95% intervals.",
        header,
        rows,
        section=Section.STATES,
    )


def step_transitions(findings: Findings) -> Iterator[Table]:
    """From one step to the next, for all the animals and for each."""
    opening = "The probability of each state in the next step"
    if not findings.has("animal_transitions"):
        yield transition_matrix(findings, f"{opening}, with any covariates at their average.")
        return
    whom = "over these animals alone"
    if findings.summary_as(SequencesSummary)["animals"] >= FEWEST_LEVELS:
        whom = "over animals like these"
    caption = f"{opening}, averaged {whom}, in the conditions that they met, with 95% intervals."
    yield transition_matrix(findings, "")._replace(caption=caption)

    cells, count = findings.table("animal_transitions"), len(findings.summary["states"])
    own = defaultdict(list)
    for cell in cells.head(_MOST_ROWS * count).to_dict("records"):
        own[f"{cell['animal']}\nfrom {cell['from']}"].append(cell)
    rows = [
        [name, *(estimate(it, "probability", "\n") for it in row), f"{row[0]['steps']:,.0f}"]
        for name, row in own.items()
    ]
    caption = "The same from each animal's own steps, with 95% intervals."
    if len(cells) > _MOST_ROWS * count:
        caption += f" These are the first {_MOST_ROWS}; animal_transitions.csv has all."
    header = ["", *(f"to {state}" for state in findings.summary["states"]), "Steps"]
    yield Table(
        "Each animal's transitions",
        caption,
        header,
        rows,
        folded=len(rows) > 24,
        section=Section.STATES,
    )
