"""Checking and correcting how files are read."""

from collections.abc import Mapping
from typing import Any, cast

from django import forms

from frontend.forms.column_kinds import PREFIX, kind_fields
from frontend.forms.fields import ListField, field_for
from frontend.forms.manual_places import link_to_the_manual
from tracks import InputError, ReadOptions
from tracks.readers import READERS
from tracks.reading.options import parse_options
from tracks.settings import applies_to

_ROLES_GROUP = "Which column holds what"
# After the roles, the fields are in the options' order, and each of these begins a group.
_GROUPS = {
    "kind": "How to read them",
    "only_animal": "Trim the data",
    "home": "Homes and trips",
    "rename": "Tidy the behaviours",
}
_KINDS_GROUP = {
    "title": "What kind each other column is",
    "help": "An identifier names a unit, such as a pen. A category is a class, such as a "
    "treatment, even if it is written as a number. A quantity is a measure, and is fitted as a "
    "slope. A time is a date, a day or an hour. A place is never used to group results.",
}
# With more columns, corrections are typed.
_MOST_SELECTS = 300


def _role_labels(kind: str) -> dict[str, str]:
    """There are none if the plug-in that read the data has since been removed."""
    reader = READERS.get(kind)
    return {role: reader.label(role) for role in reader.roles} if reader else {}


class ReadingForm(forms.Form):
    prefix = "read"

    def __init__(
        self, data: Any, preview: dict[str, Any], options: dict[str, Any], kinds: dict[str, str]
    ) -> None:
        """`kinds` are the covariates', as far as a reading has got to know them."""
        roles = {f"role_{role}": name for role, name in preview["roles"].items()}
        super().__init__(data, initial={**options, "kind": preview["kind"], **roles})
        self._kind, self._stated_roles = preview["kind"], options.get("columns", {})
        columns = [("", "(none)"), *((name, name) for name in preview["columns"])]
        self._labels = _role_labels(self._kind)
        for role, label in self._labels.items():
            self.fields[f"role_{role}"] = ListField(label=label, choices=columns, required=False)
        by_column = kind_fields(kinds, options.get("column_kind", []), preview["roles"])
        self._by_column = by_column if len(by_column) <= _MOST_SELECTS else {}
        self.fields.update(self._by_column)
        for name, setting in ReadOptions.settings().items():
            if applies_to(setting, self._kind) and not (name == "column_kind" and self._by_column):
                self.fields[name] = field_for(setting)
        titles = [(name, reader.title) for name, reader in READERS.items()]
        cast(forms.ChoiceField, self.fields["kind"]).choices = [("", "automatic"), *titles]
        link_to_the_manual(self)

    def show_typed(self, query: Mapping[str, str]) -> None:
        """Only for showing: what has changed is still judged against the reading itself."""
        for field in self.fields:
            if (key := self.add_prefix(field)) in query:
                self.initial[field] = query[key]

    def set_aside(self) -> list[forms.BoundField]:
        """The choices that the newly chosen kind of data has no use for."""
        used = self.options.model_dump(exclude_defaults=True)
        settings = ReadOptions.settings()
        return [it for it in self if it.name in settings and it.data and it.name not in used]

    def groups(self) -> list[dict[str, Any]]:
        """One is `stated` if a person has chosen anything in it, or must correct something."""
        groups: list[dict[str, Any]] = [{"title": _ROLES_GROUP, "fields": []}]
        for field in self:
            if field.name == next(iter(self._by_column), None):
                groups.append(_KINDS_GROUP | {"fields": []})
            elif field.name in _GROUPS:
                groups.append({"title": _GROUPS[field.name], "fields": []})
            groups[-1]["fields"].append(field)
            is_found = field.name == "kind" or field.name.startswith("role_")
            if field.errors or (field.value() and not is_found):
                groups[-1]["stated"] = True
        return groups

    def clean(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        columns = {role: given.pop(f"role_{role}", "") for role in self._labels}
        chosen = {name.removeprefix(PREFIX): given.pop(name, "") for name in self._by_column}
        # A column that has just been given a role is no longer the covariate that it was.
        changed = {role: it for role, it in columns.items() if f"role_{role}" in self.changed_data}
        kinds = [
            f"{name}={it}" for name, it in chosen.items() if it and name not in changed.values()
        ]
        given.setdefault("column_kind", kinds)
        # A role that was left as it was guessed is not stated, so that its checks stay in force.
        own = self._stated_roles | changed
        if (kind := given.get("kind")) == self._kind:
            given["columns"] = own
        else:
            settings = ReadOptions.settings()
            # With no kind chosen, any may be guessed, so only the roles of them all are kept.
            possible = [kind] if kind else list(READERS)
            roles = set(self._labels).intersection(*(READERS[name].roles for name in possible))
            given = {
                name: it for name, it in given.items() if applies_to(settings[name], kind or "")
            }
            given["columns"] = {role: name for role, name in own.items() if role in roles and name}
        try:
            self.options: ReadOptions = parse_options(given)
        except InputError as error:
            raise forms.ValidationError(str(error)) from error
        return self.cleaned_data
