"""Checking and correcting how a file is read."""

from typing import Any

from django import forms

from tracks import InputError, ReadOptions
from tracks.options import parse_options
from tracks.reading.roles import ROLES
from tracks.reading.times import UNIT_NAMES

_GUESS = [("", "Work it out")]
_ROLE_LABELS = {
    "x": "X (projected)",
    "y": "Y (projected)",
    "hdop": "HDOP",
    "label": "Known behaviour",
    "next": "Next behaviour",
    "censored": "Cut off (censored)",
}


class ReadingForm(forms.Form):
    prefix = "read"

    kind = forms.ChoiceField(
        label="Kind of data", choices=[("gps", "GPS tracks"), ("ethogram", "Ethogram")]
    )
    time_unit = forms.ChoiceField(required=False, choices=[*_GUESS, *UNIT_NAMES.items()])
    date_order = forms.ChoiceField(
        required=False, choices=[*_GUESS, ("dmy", "day first"), ("mdy", "month first")]
    )
    decimal_mark = forms.ChoiceField(
        required=False, choices=[*_GUESS, ("point", "point: 1.5"), ("comma", "comma: 1,5")]
    )
    timezone = forms.CharField(
        label="Time zone", required=False, widget=forms.TextInput({"placeholder": "UTC"})
    )
    crs = forms.CharField(
        label="Coordinate system",
        required=False,
        widget=forms.TextInput({"placeholder": "such as EPSG:32632"}),
    )

    def __init__(self, data: Any, preview: dict[str, Any], options: dict[str, Any]) -> None:
        roles = {f"role_{role}": name for role, name in preview["roles"].items()}
        super().__init__(data, initial={**options, "kind": preview["kind"], **roles})
        self._roles = ROLES[preview["kind"]]
        columns = [("", "(none)"), *((name, name) for name in preview["columns"])]
        for role in self._roles:
            self.fields[f"role_{role}"] = forms.ChoiceField(
                label=_ROLE_LABELS.get(role, role.capitalize()), choices=columns, required=False
            )
        if preview["kind"] != "gps":
            del self.fields["crs"]

    def role_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith("role_")]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if not field.name.startswith("role_")]

    def clean(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        # Every role is stated, so that what the person saw is what is used.
        columns = {role: given.pop(f"role_{role}", "") for role in self._roles}
        given["columns"] = {} if "kind" in self.changed_data else columns
        try:
            self.options: ReadOptions = parse_options({k: v for k, v in given.items() if v})
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return self.cleaned_data
