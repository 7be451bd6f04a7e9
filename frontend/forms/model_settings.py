"""A model's settings, with a field for each one that its spec describes."""

from typing import Any

from django import forms

from analysis.fitting import SPECS
from frontend.forms.fields import field_for
from tracks.settings import applies_to

TITLES = {"flight": "Flight modes", "survival": "Stays and sequences", "budget": "Compare groups"}


class ModelSettingsForm(forms.Form):
    def __init__(self, data: Any, model: str, summary: dict[str, Any], initial: Any) -> None:
        super().__init__(data, initial=initial)
        self.model, self._settings = model, SPECS[model].settings()
        for name, setting in self._settings.items():
            if applies_to(setting, summary["kind"]):
                self.fields[name] = field_for(setting)
        if len(channels := summary.get("channels", {})) > 1:
            choices = [(name, f"{name}: {', '.join(own[:6])}") for name, own in channels.items()]
            self.fields["channel"] = forms.ChoiceField(
                required=False, choices=[("", "the one with the most time"), *choices]
            )
        else:
            self.fields.pop("channel", None)

    def given(self) -> dict[str, Any]:
        values = self.cleaned_data.items()
        return {name: it for name, it in values if it and it != self._settings[name].default}
