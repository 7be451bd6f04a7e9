"""The tables of a flight or movement analysis."""

from collections.abc import Callable, Iterator

import pandas as pd

from analysis.core.wording import Row, estimate, plain
from analysis.models.hidden_states.tables import MEAN_OF
from frontend.dashboards.parts import Columns, Findings, Section, Table, formatted, listing
from frontend.dashboards.shared.differences import verdict_of
from frontend.dashboards.shared.parameters import all_parameters, parameter_in_words, prior_table
from frontend.dashboards.shared.scores import score_table
from frontend.dashboards.shared.surroundings import place_tables
from frontend.dashboards.shared.tables import (
    coverage,
    step_transitions,
)
from frontend.figures.words import term_in_words

_MOST_ROWS = 200
_MEDIANS = "Posterior medians with 95% intervals. The model fixes values that have none."


def tables(findings: Findings) -> Iterator[Table]:
    if findings.has("coverage"):
        yield coverage(findings)
    if findings.has("state_profiles"):
        yield _profiles(findings)._replace(for_journal=True, section=Section.STATES)
    if findings.has("state_counts"):
        yield _counts(findings)._replace(section=Section.STATES)
    if findings.has("candidates"):
        yield _candidates(findings)._replace(section=Section.STATES)
    if findings.has("contrasts"):
        yield _contrasts(findings)._replace(for_journal=True, section=Section.EFFECTS)
    if findings.summary.get("switching_formula"):
        yield _effects(findings)._replace(section=Section.DETAILS)
    if findings.summary.get("mean_formulas"):
        yield _effects_on_means(findings)._replace(section=Section.DETAILS)
    yield from place_tables(findings)
    if findings.has("scores"):
        yield score_table(findings)._replace(for_journal=True)
    if findings.has("confusion"):
        yield _confusion(findings)._replace(section=Section.LABELS)
    yield _parameters_by_state(findings)._replace(section=Section.STATES)
    yield from step_transitions(findings)
    yield prior_table(findings)
    yield all_parameters(findings, _MEDIANS)


def _profiles(findings: Findings) -> Table:
    def rounded(column: str) -> Callable[[Row], str]:
        return lambda row: "" if pd.isna(it := row[column]) else plain(float(f"{it:.2g}"))

    columns: Columns = {
        "State": "state",
        "Suggested name": "suggested_name",
        "Mean step (m)": rounded("step_m"),
        "Speed (m/s)": rounded("speed_m_s"),
        "Straightness": formatted("straightness", "z.2f"),
        "Share of these tracks": formatted("share", ".0%"),
    }
    caption = (
        "As measured. Speed is along the straight line between fixes, and so includes their error. "
        "Straightness is the mean cosine of the turns: 1 is straight on, 0 any way, and -1 back. "
        "The names compare these states with each other, and claim no purpose."
    )
    return listing("The states at a glance", caption, findings.table("state_profiles"), columns)


def _counts(findings: Findings) -> Table:
    def outcome(row: Row) -> str:
        if row["chosen"]:
            return "chosen"
        return f"refused: {row['objection']}" if row["objection"] else "more do better"

    columns: Columns = {"States": "states", "Gain": formatted("gain", "z.3f"), "Outcome": outcome}
    caption = (
        "States are added while each is new in kind, and they predict the steps clearly better. "
        "The gain is in log density for each step, over one state fewer. To have another number, "
        "give it and fit again."
    )
    rows = findings.table("state_counts").fillna({"objection": ""})
    return listing("How the number of states was chosen", caption, rows, columns)


def _parameters_by_state(findings: Findings) -> Table:
    parameters, parts = findings.table("parameters"), list(findings.part_colours)
    by_state = parameters[parameters["level"].isin(parts) & (parameters["parameter"] != "first")]
    rows = [
        [parameter_in_words(name), *(estimate(row, gap="\n") for row in own.to_dict("records"))]
        for name, own in by_state.groupby("parameter", sort=False)
    ]
    return Table("Parameters", _MEDIANS, ["", *parts], rows)


def _candidates(findings: Findings) -> Table:
    columns: Columns = {
        "Model": lambda row: f"{row['model']} (shown here)" if row["shown"] else row["model"],
        "Behind the best": lambda row: f"{-row['difference']:z.1f}",
        "Standard error": formatted("difference_se", ".1f"),
        "Residuals: gap": formatted("residual_gap", ".3f"),
        "Residuals: memory": formatted("residual_correlation", "z.2f"),
        "Checks that it fails": lambda row: row["misfits"] or "none",
    }
    caption = (
        "By how well each predicts stretches that it was not fitted to. One that is behind by less "
        "than twice the standard error is about as good as the best. Such scores favour too many "
        "states, and a covariate may win merely because animals differ, so they name no effect. "
        "The two measures of the steps' pseudo-residuals should be near zero."
    )
    return listing("Models compared", caption, findings.table("candidates"), columns)


def _contrasts(findings: Findings) -> Table:
    def what(row: Row) -> str:
        if row["quantity"] == "share":
            return f"{row['from']}: share in the long run"
        if row["quantity"].startswith(MEAN_OF):
            return f"{row['from']}: mean {row['quantity'].removeprefix(MEAN_OF).removesuffix('_m')}"
        return f"{row['from']}>{row['to']}: chance in a step"

    def size(row: Row) -> str:
        text = estimate(row, factor=1 if row["quantity"].startswith(MEAN_OF) else 100)
        if not text:
            return "cannot be estimated"
        return f"ratio {text}" if row["measure"] == "ratio" else text

    columns: Columns = {
        "What": what,
        "Comparison": lambda row: f"{row['setting']} against {row['versus']}",
        "Difference": size,
        "Replicates": "replicates",
        "Clear": verdict_of,
    }
    rows = findings.table("contrasts").sort_values("clear", ascending=False, kind="stable")
    units = "in percentage points"
    if rows["quantity"].str.startswith(MEAN_OF).any():
        units = (
            "with chances and shares in percentage points, and means in their own units or as a "
            "ratio, where 1 is no difference"
        )
    caption = (
        f"For the population, {units}. Each 95% interval is that contrast's alone; it is clear "
        "only if it survives the search through all of them. A cycle or a curve is shown where it "
        "differs most."
    )
    if len(rows) > _MOST_ROWS:
        caption += f" These are the first {_MOST_ROWS}; contrasts.csv has all."
    return listing("Contrasts", caption, rows.head(_MOST_ROWS), columns)


def _term(row: Row) -> str:
    term = term_in_words(str(row["level"]))
    return f"SD between {term}" if row["parameter"].endswith("_sd") else term


def _effects(findings: Findings) -> Table:
    rows = findings.table("parameters").query("parameter in ['switch_effect', 'switch_sd']")
    columns: Columns = {
        "Term and switch": _term,
        "Estimate": estimate,
    }
    caption = (
        "The change in the log odds of a switch against staying, for one unit of each term, with "
        "95% intervals. About one interval in twenty leaves out zero by chance, so one that does "
        "is no finding by itself."
    )
    folded = len(rows) > 24 or findings.has("contrasts")
    return listing("Effects on switching", caption, rows, columns, folded=folded)


def _effects_on_means(findings: Findings) -> Table:
    rows = findings.table("parameters")
    rows = rows[rows["parameter"].str.fullmatch("(?!switch_).*_effect(_sd)?")]
    columns: Columns = {
        "Term and state": _term,
        "Measure": lambda row: row["parameter"].rpartition("_effect")[0],
        "Estimate": estimate,
    }
    caption = (
        "The change in a state's mean for one unit of each term, with 95% intervals. For steps and "
        "other positive measures it is on the log, so 0.1 is about 10%. An interval that leaves "
        "out zero is no finding by itself."
    )
    folded = findings.has("contrasts")
    return listing("Effects on the states' means", caption, rows, columns, folded=folded)


def _confusion(findings: Findings) -> Table:
    counts = findings.table("confusion").groupby("label")["steps"].agg(list)
    rows = [
        [
            row["label"],
            *(f"{count:,}" for count in counts[row["label"]]),
            row["states"].replace("+", "\n") or "(none)",
            *(formatted(name, ".1%")(row) for name in ("accuracy", "reliability")),
        ]
        for row in findings.table("agreement").to_dict("records")
    ]
    caption = (
        "Steps by your label and the model's state. Accuracy is the share of a label's steps that "
        "got a matching state; reliability is the share of those states' steps that have the "
        "label. Match labels to states under the model's settings."
    )
    if held_out := findings.summary.get("held_out"):
        caption += f" Labels anchored the states, so these are for {held_out} with theirs hidden."
    header = ["Label", *findings.summary["states"], "Matched to", "Accuracy", "Reliability"]
    return Table("States against your labels", caption, header, rows)
