"""Tick boxes for the columns that can answer a question."""

from collections.abc import Collection

from django import forms

from behaviour.datasets.models import ReadingSummary
from frontend.figures.words import in_words

_CAUSES = ("category", "quantity", "time")
# The kinds of column that can answer each question.
COLUMN_QUESTIONS = {
    "treatment": _CAUSES,
    "switching_by": _CAUSES,
    "budget_by": _CAUSES,
    "grouped_by": ("identifier", "category", "time"),
}
_MOST_UNFOLDED = 10


class ColumnsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    @property
    def is_long(self) -> bool:
        """Then the page folds it away until it is wanted."""
        return len(self.choices) > _MOST_UNFOLDED  # type: ignore[arg-type]

    def prepare_value(self, value: object) -> object:
        return value.splitlines() if isinstance(value, str) else value


def column_choices(
    summary: ReadingSummary, question: str, chosen: Collection[str] = ()
) -> list[tuple[str, str]]:
    """The columns whose kind suits a question, and any that an earlier fit has `chosen`."""
    kinds, roles = summary.get("column_kinds", {}), summary.get("columns", {})
    useless = {roles.get("animal"), roles.get("behaviour"), *summary.get("constant", [])}
    names = [
        name
        for name in summary.get("covariates", [])
        if name not in useless and kinds.get(name, "category") in COLUMN_QUESTIONS[question]
    ]
    if question != "grouped_by" and len(summary.get("animals", ())) > 1:
        names.append("animal")
    names += chosen.splitlines() if isinstance(chosen, str) else chosen
    return [(name, in_words(name)) for name in dict.fromkeys(names)]
