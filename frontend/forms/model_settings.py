"""A model's settings, with a field for each one that its spec describes."""

from typing import Any, Literal, get_args, get_origin

from django import forms
from pydantic.fields import FieldInfo

from analysis.fitting import SPECS


class ModelSettingsForm(forms.Form):
    """Values stay text here: the spec is what checks them."""

    def __init__(self, data: Any, model: str, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        settings = SPECS[model].settings()
        self.fields.update({name: _field_for(setting) for name, setting in settings.items()})

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if value}


def _field_for(setting: FieldInfo) -> forms.Field:
    words: dict[str, Any] = {"label": setting.title, "help_text": setting.description}
    if setting.annotation is bool:
        return forms.BooleanField(required=False, **words)
    if get_origin(setting.annotation) is Literal:
        choices = [(choice, choice) for choice in get_args(setting.annotation)]
        return forms.ChoiceField(required=False, choices=choices, **words)
    default = "automatic" if setting.default is None else setting.default
    widget = forms.TextInput({"placeholder": default, "spellcheck": "false"})
    return forms.CharField(required=False, widget=widget, **words)
