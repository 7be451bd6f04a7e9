"""Answers to a model's questions that a typed formula leaves without effect."""

from analysis.core.spec import Spec
from analysis.models.survival.spec import MEMORY
from analysis.regression.formulas import column_aliases, parse_formula
from tracks.outline import Outline

_NAMING_COLUMNS = ("treatment", "grouped_by", "switching_by")
# What a formula must name, at least one of, for a tick to have its effect.
_TICKS = {"memory": MEMORY, "daily_cycle": ("time_of_day",), "own_switching": ("animal",)}


def overruled_answers(spec: Spec, outline: Outline) -> list[str]:
    """A sentence that names them, or none."""
    given = spec.model_dump()
    if not given.get("formula"):
        return []
    named, aliases = set(parse_formula(given["formula"]).columns), column_aliases(outline)
    named |= {aliases[name] for name in named if name in aliases}
    named |= {role for role, name in outline["columns"].items() if name in named}
    lacking = [
        f"'{column}'"
        for question in _NAMING_COLUMNS
        for column in given.get(question, ())
        if column not in named
    ]
    lacking += [
        f"'{names[0]}'"
        for question, names in _TICKS.items()
        if given.get(question) and named.isdisjoint(names)
    ]
    if not lacking:
        return []
    return [
        f"The formula is fitted as typed, and it lacks {' and '.join(lacking)}, which your answers "
        "to the questions ask for. Add that to it, or leave out the formula or those answers."
    ]
