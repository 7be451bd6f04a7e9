"""Fits from Ethostate 0.1.0, whose intervals and findings do not allow for a study's design."""

from collections.abc import Mapping
from typing import Any

# A stored spec spells out every default. These are version 0.1.0's where they are not empty.
_DEFAULTS = {"survival": {"family": "weibull", "shape_formula": "0 + state"}}


def is_outdated(summary: Mapping[str, object]) -> bool:
    return "findings" not in summary


def without_old_defaults(spec: Mapping[str, Any]) -> dict[str, Any]:
    """Only what its user chose, so that today's defaults fill in the rest."""
    defaults = _DEFAULTS.get(spec["model"], {})
    return {
        name: value
        for name, value in spec.items()
        if value is not False and value not in (None, [], defaults.get(name))
    }
