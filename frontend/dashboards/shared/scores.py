"""How well states match labels, whether a classifier or a hidden-state model gave them."""

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import Row, estimate
from analysis.models.classifier.summary import ClassifierSummary
from analysis.sequences.scores import ALL
from frontend.dashboards.parts import Chart, Findings, Section, Table
from frontend.figures.scores import draw_calibration, draw_scores
from frontend.figures.style import INK

_OVERALL = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "auc": "AUC",
    "calibration_error": "Calibration error",
}
_OF_EACH = {"precision": "Precision", "recall": "Recall", "f1": "F1", "auc": "AUC"}


def scored_on(findings: Findings) -> str:
    """Which labels the scores are of."""
    summary = findings.summary_as(ClassifierSummary)
    held_out = summary.get("held_out")
    if not held_out:
        return "The model did not use these labels."
    if held_out == "new data":
        return "This is for the labels of these data, which it did not learn from."
    if "fitted_to" in summary and findings.by_classifier:
        return f"This is from its training, for {held_out} that were held out, not for these data."
    return f"This is for {held_out} whose labels were held out in turn."


def _colours(findings: Findings, rows: pd.DataFrame) -> pd.Series:
    """A label that is no state has no colour of its own."""
    return rows["behaviour"].map(findings.colours).fillna(INK)


def _score_rows(findings: Findings, choice: int) -> pd.DataFrame:
    rows = findings.table("scores")
    overall = rows["behaviour"] == ALL
    return rows[~overall if choice else overall]


def _scores(findings: Findings, choice: int) -> go.Figure:
    rows = _score_rows(findings, choice)
    if choice:
        rows = rows.assign(panel=rows["score"].map(_OF_EACH), name=rows["behaviour"])
    else:
        rows = rows.assign(panel="", name=rows["score"].map(_OVERALL))
    return draw_scores(rows.assign(colour=_colours(findings, rows)))


def _calibration(findings: Findings, _: int) -> go.Figure:
    rows = findings.table("calibration")
    return draw_calibration(rows.assign(colour=_colours(findings, rows)))


SCORES = Chart(
    "scores",
    "scores",
    "How well the states match your labels",
    "Dots are the scores, with 95% intervals. Crosses are the scores of always guessing the "
    "commonest label. Higher is better, but for the calibration error.",
    _scores,
    lambda findings: ["all behaviours together", "each behaviour"],
    "For",
    rows=_score_rows,
    remark=scored_on,
    section=Section.LABELS,
)
CALIBRATION = Chart(
    "calibration",
    "calibration",
    "Whether its probabilities can be trusted",
    "Steps are grouped by the probability that they were given of a behaviour. Dots are the share "
    "of each group that has that label, with 95% intervals, and are larger for more steps. They "
    "should lie on the line.",
    _calibration,
    remark=scored_on,
    section=Section.LABELS,
)


def score_table(findings: Findings) -> Table:
    scores, names = findings.table("scores"), _OVERALL | _OF_EACH
    header = ["Accuracy", "Precision", "Recall", "F1", "AUC", "Calibration error"]
    rows = []
    for behaviour, own in scores.groupby("behaviour", sort=False):
        cells = {
            names[row["score"].removeprefix("macro_")]: _beside_guessing(row)
            for row in own.to_dict("records")
        }
        name = "All together" if behaviour == ALL else behaviour
        rows.append([name, *(cells.get(it, "") for it in header)])
    caption = (
        "With 95% intervals. Accuracy is the share of steps that got the right behaviour. "
        "Precision is the share of the steps given a behaviour that have its label, and recall the "
        "share of those with the label that were given it. F1 is high only if both are. AUC is the "
        "chance that a step with the label gets a higher probability than one without. For all "
        "together, each behaviour weighs the same in F1 (macro F1) and AUC. The calibration error "
        "is the usual gap between how sure the model is and how often it is right."
    )
    return Table("Scores", caption, ["", *header], rows, after="scores")


def _beside_guessing(row: Row) -> str:
    if pd.isna(row["value"]):
        return "never given" if row["score"] == "precision" else ""
    guess = "" if pd.isna(row["guessing"]) else f"\nguessing: {row['guessing']:.2f}"
    return estimate(row, "value", "\n") + guess
