"""A model's settings, with a field for each one that its spec describes."""

from collections.abc import Collection
from typing import Any

from django import forms
from django.http import QueryDict

from analysis.core.record import Analysis
from behaviour.datasets.models import ReadingSummary
from frontend.forms.fields import field_for
from tracks.settings import applies_to

_CAUSES = ("category", "quantity", "time")
# The kinds of column that can answer each question.
_COLUMN_QUESTIONS = {
    "treatment": _CAUSES,
    "switching_by": _CAUSES,
    "grouped_by": ("identifier", "category", "time"),
}


class ColumnsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def prepare_value(self, value: object) -> object:
        return value.splitlines() if isinstance(value, str) else value


def column_choices(
    summary: ReadingSummary, question: str, chosen: Collection[str] = ()
) -> list[tuple[str, str]]:
    """The columns whose kind suits a question, and any that an earlier fit has `chosen`."""
    kinds, roles = summary.get("column_kinds", {}), summary.get("columns", {})
    measured = {roles.get(role) for role in ("animal", "behaviour")}
    names = [
        name
        for name in summary.get("covariates", [])
        if name not in measured and kinds.get(name, "category") in _COLUMN_QUESTIONS[question]
    ]
    if question != "grouped_by" and len(summary.get("animals", ())) > 1:
        names.append("animal")
    names += chosen.splitlines() if isinstance(chosen, str) else chosen
    return [(name, name) for name in dict.fromkeys(names)]


class ModelSettingsForm(forms.Form):
    def __init__(
        self,
        data: QueryDict | None,
        analysis: Analysis,
        summary: ReadingSummary,
        initial: dict[str, str],
    ) -> None:
        super().__init__(data, initial=initial)
        self.analysis, self.model = analysis, analysis.name
        self._settings = analysis.spec.settings()
        for name, setting in self._settings.items():
            if applies_to(setting, summary["kind"]):
                self.fields[name] = field_for(setting)
        for name in set(_COLUMN_QUESTIONS) & set(self.fields):
            columns = column_choices(summary, name, (initial or {}).get(name) or ())
            self.fields[name] = ColumnsField(
                choices=columns, required=False, label=self._settings[name].title
            )
        if len(channels := summary.get("channels", {})) > 1:
            choices = [(name, f"{name}: {', '.join(own[:6])}") for name, own in channels.items()]
            self.fields["channel"] = forms.ChoiceField(
                required=False, choices=[("", "the one with the most time"), *choices]
            )
        else:
            self.fields.pop("channel", None)

    def questions(self) -> list[forms.BoundField]:
        return [field for field in self if field.name in self.analysis.questions]

    def details(self) -> list[forms.BoundField]:
        return [field for field in self if field not in self.questions()]

    def given(self) -> dict[str, Any]:
        values = self.cleaned_data.items()
        return {name: it for name, it in values if it and it != self._settings[name].default}
