"""Choices that were typed and not yet used, which travel in the dataset's address."""

from collections.abc import Iterable, Mapping

from django import forms
from django.http import QueryDict

# These mean something else to each model, so each tab keeps its own, as `survival.formula`.
OWN_TO_A_MODEL = ("formula", "candidate", "prior")


def typed_settings(query: QueryDict, model: str) -> dict[str, str]:
    typed = {name: "\n".join(values) for name, values in query.lists()}
    own = {name: typed[key] for name in OWN_TO_A_MODEL if (key := f"{model}.{name}") in typed}
    return typed | own


def with_typed(query: QueryDict, fields: Iterable[forms.BoundField]) -> dict[str, object]:
    """The address, with what these fields hold, valid or not, in place of what it said of them."""
    kept: dict[str, object] = dict(query.lists())
    for field in fields:
        kept.pop(field.html_name, None)
        if field.data:
            kept[field.html_name] = field.data
    return kept


def without(query: Mapping[str, object], names: Iterable[str]) -> dict[str, object]:
    gone = set(names)
    return {name: value for name, value in query.items() if name not in gone}
