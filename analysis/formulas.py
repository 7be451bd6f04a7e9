"""Formulas in lme4's syntax, parsed and checked. Nothing in one is ever evaluated as Python."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from tracks import InputError
from tracks.errors import quoted
from tracks.reading.names import named

FUNCTIONS = ("log", "log1p", "sqrt", "scale", "center", "factor")
_MAX_LENGTH = 1000
# Each * doubles the number of terms while parsing.
_MAX_PRODUCTS = 8


class Variable(NamedTuple):
    column: str
    function: str | None = None

    def __str__(self) -> str:
        return f"{self.function}({self.column})" if self.function else self.column


Term = tuple[Variable, ...]


def term_name(term: Term) -> str:
    return ":".join(map(str, term)) or "Intercept"


@dataclass(frozen=True)
class Formula:
    """The fixed `terms`, where the empty one is the intercept, and the random intercepts."""

    text: str
    terms: tuple[Term, ...]
    groupings: tuple[Term, ...]

    @property
    def columns(self) -> list[str]:
        return columns_of(self.terms + self.groupings)


def column_aliases(outline: Mapping[str, Any]) -> dict[str, str]:
    """Further names for covariates: their roles', and `year` for a column called `Year`."""
    covariates = outline["covariates"]
    calendar = {part: named(part, covariates) for part in ("year", "season", "date", "hour")}
    names = (calendar | outline["columns"]).items()
    return {alias: name for alias, name in names if name in covariates and alias not in covariates}


def check_against(text: str, outline: Mapping[str, Any], own_names: Iterable[str]) -> None:
    """Refuse a formula that names what neither the dataset nor the model has."""
    available = list(dict.fromkeys([*own_names, *outline["covariates"], *column_aliases(outline)]))
    if missing := [column for column in parse_formula(text).columns if column not in available]:
        raise InputError(
            f"The formula '{text}' names {quoted(missing)}, but the data have no such "
            f"column. Use one of {quoted(available, 40)}; put `backticks` round spaces."
        )


def simpler_formulas(formula: Formula) -> list[Formula]:
    """Each without one grouping, or one term that no other contains; and each without two such."""

    def without_a_term(terms: tuple[Term, ...]) -> list[tuple[Term, ...]]:
        last = [
            term for term in terms if term and not any(set(term) < set(other) for other in terms)
        ]
        return [tuple(other for other in terms if other != term) or ((),) for term in last]

    once = without_a_term(formula.terms)
    choices = [
        (terms, formula.groupings)
        for terms in once + [each for terms in once[:1] for each in without_a_term(terms)]
    ]
    choices += [
        (formula.terms, tuple(other for other in formula.groupings if other != grouping))
        for grouping in formula.groupings
    ]
    return [Formula(_write(terms, groupings), terms, groupings) for terms, groupings in choices]


def _write(terms: tuple[Term, ...], groupings: tuple[Term, ...]) -> str:
    parts = [term_name(term) for term in terms if term] or ["1"]
    parts += [f"(1|{term_name(grouping)})" for grouping in groupings]
    return " + ".join(parts if () in terms else ["0", *parts])


def columns_of(terms: Iterable[Term]) -> list[str]:
    return list(dict.fromkeys(variable.column for term in terms for variable in term))


def parse_formula(text: str) -> Formula:
    import formulae  # It imports SciPy, which the web process otherwise does without.

    text = text.strip().removeprefix("~").strip()
    bare = re.sub(r"`[^`]*`", "x", text)
    if len(text) > _MAX_LENGTH or bare.count("*") > _MAX_PRODUCTS:
        raise InputError("The formula is too long, or has too many interactions. Simplify it.")
    if "~" in bare:
        raise InputError(f"Write only what follows the ~ in '{text}': the response is the stay.")
    for name in re.findall(r"([\w.]+)\s*\(", bare):
        if name not in FUNCTIONS:
            raise InputError(
                f"The function '{name}' is not allowed in a formula. Use one of "
                f"{quoted(FUNCTIONS)}, or add the values to the file as a column."
            )
    if odd := re.search(r"\|\||\*\*|[^\w\s.+\-*/:()|]", bare):
        raise InputError(
            f"'{odd[0]}' is not allowed in a formula. Join columns with + : * and /, and write "
            "groups as (1|animal)."
        )
    try:
        description = formulae.model_description(text)
        terms = [_term(term) for term in description.common_terms]
        groupings = [_grouping(term) for term in description.group_terms]
    except InputError:
        raise
    except Exception as error:  # formulae meets bad syntax with many kinds of exception.
        raise InputError(
            f"'{text}' is not a formula. Write one such as 0 + transition + (1|animal)."
        ) from error
    if not terms:
        raise InputError(f"The formula '{text}' has no fixed term. Add one, such as transition.")
    return Formula(text, _distinct(sorted(terms, key=len)), _distinct(groupings))


def _distinct(terms: list[Term]) -> tuple[Term, ...]:
    firsts = {frozenset(term): term for term in reversed(terms)}
    return tuple(dict.fromkeys(firsts[frozenset(term)] for term in terms))


def _term(term: Any) -> Term:
    if type(term).__name__ == "Intercept":
        return ()
    return tuple(_variable(component) for component in term.components)


def _grouping(term: Any) -> Term:
    grouping = _term(term.factor)
    if slope := _term(term.expr):
        raise InputError(
            f"Only random intercepts work, not ({term_name(slope)}|{term_name(grouping)}). "
            f"For a factor, write (1|{term_name(grouping + slope)})."
        )
    return grouping


def _variable(component: Any) -> Variable:
    if not hasattr(component, "call"):
        if not isinstance(component.name, str):
            raise InputError(f"A formula cannot hold the number {component.name}. Take it out.")
        return Variable(component.name)
    call = component.call
    if call.kwargs or [type(argument).__name__ for argument in call.args] != ["LazyVariable"]:
        raise InputError(f"In '{component.name}', give the function one column and nothing else.")
    if call.callee not in FUNCTIONS:
        raise InputError(f"The function '{call.callee}' is not allowed. Use {quoted(FUNCTIONS)}.")
    return Variable(call.args[0].name, call.callee)
