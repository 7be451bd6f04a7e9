"""Checking and correcting how files are read."""

from typing import Any

from django import forms

from frontend.forms.column_kinds import PREFIX, kind_fields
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
_KINDS_GROUP = {
    "title": "What kind each other column is",
    "help": "An identifier names a unit, such as a pen. A category is a class, such as a "
    "treatment, even if it is written as a number. A quantity is a measure, and is fitted as a "
    "slope. A time is a date, a day or an hour. A place is never used to group results.",
}
# With more columns the group begins folded; with far more, corrections are typed.
_SHOWN, _MOST_SELECTS = 16, 300


class ReadingForm(forms.Form):
    prefix = "read"

    def __init__(
        self, data: Any, preview: dict[str, Any], options: dict[str, Any], kinds: dict[str, str]
    ) -> None:
        """`kinds` are the covariates', as far as a reading has got to know them."""
        roles = {f"role_{role}": name for role, name in preview["roles"].items()}
        super().__init__(data, initial={**options, "kind": preview["kind"], **roles})
        self._kind = preview["kind"]
        columns = [("", "(none)"), *((name, name) for name in preview["columns"])]
        for role in ROLES[self._kind]:
            self.fields[f"role_{role}"] = forms.ChoiceField(
                label=_ROLE_LABELS.get(role, role.capitalize()), choices=columns, required=False
            )
        by_column = kind_fields(kinds, options.get("column_kind", []), preview["roles"])
        self._by_column = by_column if len(by_column) <= _MOST_SELECTS else {}
        self.fields.update(self._by_column)
        for name, setting in ReadOptions.settings().items():
            if applies_to(setting, self._kind) and not (name == "column_kind" and self._by_column):
                self.fields[name] = field_for(setting)

    def groups(self) -> list[dict[str, Any]]:
        groups: list[dict[str, Any]] = []
        for field in self:
            if field.name == next(iter(self._by_column), None):
                groups.append(_KINDS_GROUP | {"fields": [], "open": len(self._by_column) <= _SHOWN})
            elif field.name in _GROUPS:
                shown = field.name not in _FOLDED
                groups.append({"title": _GROUPS[field.name], "fields": [], "open": shown})
            groups[-1]["fields"].append(field)
            groups[-1]["open"] |= bool(field.value())
        return groups

    def clean(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        # Every role is stated, so that what the person saw is what is used.
        columns = {role: given.pop(f"role_{role}", "") for role in ROLES[self._kind]}
        chosen = {name.removeprefix(PREFIX): given.pop(name, "") for name in self._by_column}
        if given.get("kind") == self._kind:
            # A column that has just been given a role is no longer the covariate that it was.
            new_roles = {columns[role] for role in columns if f"role_{role}" in self.changed_data}
            given.setdefault(
                "column_kind",
                [
                    f"{name}={kind}"
                    for name, kind in chosen.items()
                    if kind and name not in new_roles
                ],
            )
            given["columns"] = columns
        else:
            settings = ReadOptions.settings()
            given = {name: it for name, it in given.items() if applies_to(settings[name], "")}
        try:
            self.options: ReadOptions = parse_options(given)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return self.cleaned_data
