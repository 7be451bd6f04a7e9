"""Checking and correcting how files are read."""

from typing import Any

from django import forms

from frontend.forms.fields import field_for
from tracks import InputError, ReadOptions
from tracks.options import parse_options
from tracks.reading.names import ROLES
from tracks.settings import applies_to

_ROLE_LABELS = {
    "x": "X (projected)",
    "y": "Y (projected)",
    "vertical_error": "Error of the altitude",
    "hdop": "HDOP",
    "fix_type": "2D or 3D fix",
    "label": "Known behaviour",
    "next": "Next behaviour",
    "censored": "Cut off (censored)",
    "event": "Seen to end (event)",
    "status": "Start, stop or point",
    "frame": "Frame number",
}
# The fields are in the options' order, and each of these begins a group.
_GROUPS = {
    "role_animal": "Which column holds what",
    "kind": "How to read them",
    "only_animal": "Trim the data",
    "rename": "Tidy the behaviours",
}
_FOLDED = ("only_animal", "rename")


class ReadingForm(forms.Form):
    prefix = "read"

    def __init__(self, data: Any, preview: dict[str, Any], options: dict[str, Any]) -> None:
        roles = {f"role_{role}": name for role, name in preview["roles"].items()}
        super().__init__(data, initial={**options, "kind": preview["kind"], **roles})
        self._kind = preview["kind"]
        columns = [("", "(none)"), *((name, name) for name in preview["columns"])]
        for role in ROLES[self._kind]:
            self.fields[f"role_{role}"] = forms.ChoiceField(
                label=_ROLE_LABELS.get(role, role.capitalize()), choices=columns, required=False
            )
        for name, setting in ReadOptions.settings().items():
            if applies_to(setting, self._kind):
                self.fields[name] = field_for(setting)

    def groups(self) -> list[dict[str, Any]]:
        groups: list[dict[str, Any]] = []
        for field in self:
            if field.name in _GROUPS:
                shown = field.name not in _FOLDED
                groups.append({"title": _GROUPS[field.name], "fields": [], "open": shown})
            groups[-1]["fields"].append(field)
            groups[-1]["open"] |= bool(field.value())
        return groups

    def clean(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        # Every role is stated, so that what the person saw is what is used.
        columns = {role: given.pop(f"role_{role}", "") for role in ROLES[self._kind]}
        if given.get("kind") == self._kind:
            given["columns"] = columns
        else:
            settings = ReadOptions.settings()
            given = {name: it for name, it in given.items() if applies_to(settings[name], "")}
        try:
            self.options: ReadOptions = parse_options(given)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return self.cleaned_data
