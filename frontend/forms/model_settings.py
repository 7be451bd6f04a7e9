"""A model's settings, with a field for each one that its spec describes."""

from typing import Any

from django import forms
from django.http import QueryDict

from behaviour.datasets.models import ReadingSummary
from frontend.forms.columns import COLUMN_QUESTIONS, ColumnsField, column_choices
from frontend.forms.fields import field_for
from frontend.forms.manual_places import link_to_the_manual
from frontend.forms.questions import Question
from tracks.settings import applies_to

_USUAL_BAND = "30-180"


class ModelSettingsForm(forms.Form):
    def __init__(
        self,
        data: QueryDict | None,
        question: Question,
        summary: ReadingSummary,
        initial: dict[str, str],
    ) -> None:
        super().__init__(data, initial=initial)
        self.question, analysis = question, question.analysis
        self.analysis, self.model = analysis, analysis.name
        self._settings = analysis.spec.settings()
        for name, setting in self._settings.items():
            if applies_to(setting, summary["kind"]):
                self.fields[name] = field_for(setting)
        for name in set(COLUMN_QUESTIONS) & set(self.fields):
            columns = column_choices(summary, name, (initial or {}).get(name) or ())
            self.fields[name] = ColumnsField(
                choices=columns,
                required=False,
                label=self._settings[name].title,
                help_text=self._settings[name].description or "",
            )
        if len(channels := summary.get("channels", {})) > 1:
            choices = [(name, f"{name}: {', '.join(own[:6])}") for name, own in channels.items()]
            self.fields["channel"] = forms.ChoiceField(
                required=False, choices=[("", "the one with the most time"), *choices]
            )
        else:
            self.fields.pop("channel", None)
        link_to_the_manual(self, self.model)
        if "height_band" in question.first:
            self.initial.setdefault("height_band", _USUAL_BAND)

    def questions(self) -> list[forms.BoundField]:
        names = self.question.first or self.analysis.questions
        return [self[name] for name in names if name in self.fields]

    def details(self) -> list[forms.BoundField]:
        return [field for field in self if field not in self.questions()]

    def has_details_to_see(self) -> bool:
        return "channel" in self.fields or any(
            it.errors or (it.value() and it.value() != self._settings[it.name].default)
            for it in self.details()
        )

    def given(self) -> dict[str, Any]:
        values = self.cleaned_data.items()
        return {name: it for name, it in values if it and it != self._settings[name].default}
