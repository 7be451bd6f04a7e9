"""A model's settings, with a field for each one that its spec describes."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms

from analysis.fitting import SPECS
from frontend.forms.fields import field_for
from tracks.settings import applies_to

# Each model's name on the page, and what its fit does.
TITLES = {
    "flight": ("Flight modes", "sorts each step of a soaring bird into one of five flight modes"),
    "movement": (
        "Movement states",
        "sorts the steps of any animal into states, by their length and their turns",
    ),
    "survival": (
        "Stays and sequences",
        "models how long each behaviour lasts, and what follows it",
    ),
    "budget": (
        "Compare groups",
        "compares each state's share of the time between treatments, or between animals",
    ),
}
_CAUSES = ("category", "quantity", "time")
# The kinds of column that can answer each question.
_COLUMN_QUESTIONS = {
    "treatment": _CAUSES,
    "switching_by": _CAUSES,
    "grouped_by": ("identifier", "category", "time"),
}
_SWITCHING = ("switching_by", "daily_cycle", "own_switching", "dwell")
_QUESTIONS = {
    "flight": _SWITCHING,
    "movement": ("states", *_SWITCHING),
    "survival": ("treatment", "grouped_by", "memory", "formula"),
    "budget": ("treatment", "grouped_by", "formula", "without"),
}


class ColumnsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def prepare_value(self, value: Any) -> Any:
        return value.splitlines() if isinstance(value, str) else value


def column_choices(
    summary: Mapping[str, Any], question: str, chosen: Collection[str] = ()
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
    def __init__(self, data: Any, model: str, summary: dict[str, Any], initial: Any) -> None:
        super().__init__(data, initial=initial)
        self.model, self._settings = model, SPECS[model].settings()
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
        return [field for field in self if field.name in _QUESTIONS[self.model]]

    def details(self) -> list[forms.BoundField]:
        return [field for field in self if field not in self.questions()]

    def given(self) -> dict[str, Any]:
        values = self.cleaned_data.items()
        return {name: it for name, it in values if it and it != self._settings[name].default}
