"""A model's settings, with a field for each one that its spec describes."""

from typing import Any

from django import forms

from analysis.fitting import SPECS
from frontend.forms.fields import field_for
from tracks.settings import applies_to

TITLES = {"flight": "Flight modes", "survival": "Stays and sequences", "budget": "Compare groups"}


_COLUMN_QUESTIONS = ("treatment", "grouped_by")
_QUESTIONS = (*_COLUMN_QUESTIONS, "own_choices", "memory", "formula")


class _ColumnsField(forms.MultipleChoiceField):
    widget = forms.CheckboxSelectMultiple

    def prepare_value(self, value: Any) -> Any:
        return value.splitlines() if isinstance(value, str) else value


class ModelSettingsForm(forms.Form):
    def __init__(self, data: Any, model: str, summary: dict[str, Any], initial: Any) -> None:
        super().__init__(data, initial=initial)
        self.model, self._settings = model, SPECS[model].settings()
        for name, setting in self._settings.items():
            if applies_to(setting, summary["kind"]):
                self.fields[name] = field_for(setting)
        for name in _COLUMN_QUESTIONS if model == "survival" else ():
            columns = [(column, column) for column in summary.get("covariates", [])]
            self.fields[name] = _ColumnsField(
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
        return [field for field in self if self.model == "survival" and field.name in _QUESTIONS]

    def details(self) -> list[forms.BoundField]:
        return [field for field in self if field not in self.questions()]

    def given(self) -> dict[str, Any]:
        values = self.cleaned_data.items()
        return {name: it for name, it in values if it and it != self._settings[name].default}
