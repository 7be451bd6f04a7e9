"""A form field for any setting. Values stay text: the options or the spec check them."""

from typing import Any

from django import forms
from pydantic.fields import FieldInfo

from tracks.settings import choices_of

_WORDS = {
    "ms": "milliseconds",
    "s": "seconds",
    "min": "minutes",
    "h": "hours",
    "d": "days",
    "frame": "frames",
    "dmy": "day first",
    "mdy": "month first",
    "ymd": "year first",
    "bouts": "a bout",
    "events": "a start or stop",
    "entries": "an entry",
    "frames": "a video frame",
    "scans": "a scan",
    "times": "a time to one event",
}


class ListField(forms.ChoiceField):
    """Django's own list renders two templates for each option, which a page of them feels."""

    class Options(forms.Select):
        template_name = "frontend/parts/options.html"

    widget = Options


class _LinesField(forms.CharField):
    widget = forms.Textarea({"rows": 2, "placeholder": "one on each line", "spellcheck": "false"})

    def prepare_value(self, value: object) -> object:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return [line.strip() for line in (value or "").splitlines() if line.strip()]

    def has_changed(self, initial: object, data: object) -> bool:
        return bool(self.to_python(self.prepare_value(initial)) != self.to_python(data))


class _TextField(forms.CharField):
    def has_changed(self, initial: object, data: object) -> bool:
        return self.to_python(initial) != self.to_python(data)


def field_for(setting: FieldInfo) -> forms.Field:
    words: dict[str, Any] = {"label": setting.title, "help_text": setting.description}
    if setting.annotation is bool:
        return forms.BooleanField(required=False, **words)
    if setting.default == ():
        return _LinesField(required=False, **words)
    if values := choices_of(setting):
        choices = [("", "automatic")] if setting.default is None else []
        choices += [(value, _WORDS.get(value, value.replace("_", " "))) for value in values]
        return ListField(required=False, choices=choices, **words)
    hint = "" if setting.default is None else setting.default
    widget = forms.TextInput({"placeholder": hint, "spellcheck": "false"})
    return _TextField(required=False, widget=widget, **words)
