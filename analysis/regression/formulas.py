"""Formulas in lme4's syntax, parsed and checked. Nothing in one is ever evaluated as Python."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple, Protocol, cast

from pydantic import AfterValidator

from tracks import InputError, Outline
from tracks.errors import quoted
from tracks.reading.names import named
from tracks.settings import Texts

FUNCTIONS = ("log", "log1p", "sqrt", "square", "cube", "scale", "center", "factor", "cyclic")
_MAX_LENGTH = 2000
# Each * doubles the number of terms while parsing.
_MAX_PRODUCTS = 8
_SMOOTH_SIZES, _USUAL_SIZES = range(4, 31), {"s": 10, "drift": 16}
_INNER = r"(?:`[^`]*`|\([^()|]*\)|[^()|`])+"
_GROUP_TERM = re.compile(rf"(?:^|\+)\s*\(({_INNER})(\|\|?)({_INNER})\)\s*(?=[-+]|$)")
# For specs, which keep a formula in its tidied form.
FormulaText = Annotated[
    str | None, AfterValidator(lambda text: None if text is None else parse_formula(text).text)
]
FormulaTexts = Annotated[
    Texts, AfterValidator(lambda texts: tuple(parse_formula(it).text for it in texts))
]


class Variable(NamedTuple):
    column: str
    function: str | None = None

    def __str__(self) -> str:
        return f"{self.function}({self.column})" if self.function else self.column


Term = tuple[Variable, ...]


def term_name(term: Term) -> str:
    """Its variables joined by colons, or "Intercept" if it has none."""
    return ":".join(map(str, term)) or "Intercept"


def _sum_of(terms: Iterable[Term]) -> str:
    names = [term_name(term) if term else "1" for term in terms]
    return " + ".join(names if "1" in names else ["0", *names])


class Grouping(NamedTuple):
    """Each level of `by` has its own coefficients for the `terms`."""

    by: Term
    terms: tuple[Term, ...] = ((),)
    correlated: bool = True

    def __str__(self) -> str:
        return f"({_sum_of(self.terms)}{'|' if self.correlated else '||'}{term_name(self.by)})"


class Smooth(NamedTuple):
    """The bends of a curve, whose straight part is among the fixed terms; or a random walk."""

    column: str
    by: str | None
    size: int
    function: str = "s"

    def __str__(self) -> str:
        by = f", by={self.by}" if self.by else ""
        return f"{self.function}({self.column}{by})"

    @property
    def is_drift(self) -> bool:
        return self.function == "drift"

    @property
    def variables(self) -> Term:
        return tuple(Variable(name) for name in (self.by, self.column) if name)


@dataclass(frozen=True)
class Formula:
    """Among the fixed `terms`, the empty one is the intercept."""

    text: str
    terms: tuple[Term, ...]
    groupings: tuple[Grouping, ...] = ()
    smooths: tuple[Smooth, ...] = ()

    @property
    def variables(self) -> list[Variable]:
        """Those that enter as values, as opposed to naming groups."""
        slopes = (term for grouping in self.groupings for term in grouping.terms)
        terms = [*self.terms, *slopes, *(smooth.variables for smooth in self.smooths)]
        return list(dict.fromkeys(variable for term in terms for variable in term))

    @property
    def group_columns(self) -> list[str]:
        return columns_of(grouping.by for grouping in self.groupings)

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(columns_of([tuple(self.variables)]) + self.group_columns))


def columns_of(terms: Iterable[Term]) -> list[str]:
    """The columns that the terms use, each once, in order of appearance."""
    return list(dict.fromkeys(variable.column for term in terms for variable in term))


def written(column: str) -> str:
    """A column's name as a formula needs it."""
    return column if re.fullmatch(r"[A-Za-z][\w.]*", column, re.ASCII) else f"`{column}`"


def column_aliases(outline: Outline) -> dict[str, str]:
    """Further names for covariates: their roles', and `year` for a column called `Year`."""
    covariates = outline["covariates"]
    parts = ("year", "season", "date", "hour", "light")
    calendar = {part: named(part, covariates) for part in parts}
    names = (calendar | outline["columns"]).items()
    return {alias: name for alias, name in names if name in covariates and alias not in covariates}


def check_against(text: str, outline: Outline, own_names: Iterable[str]) -> None:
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
    twice = [terms for first in once[:1] for terms in without_a_term(first)]
    simpler = [replace(formula, terms=terms) for terms in once + twice]
    simpler += [
        replace(formula, groupings=tuple(other for other in formula.groupings if other != grouping))
        for grouping in formula.groupings
    ]
    return [replace(each, text=_write(each)) for each in simpler]


def _write(formula: Formula) -> str:
    parts = [_sum_of(formula.terms).removeprefix("1 + "), *formula.smooths, *formula.groupings]
    return " + ".join(map(str, parts))


def parse_formula(text: str) -> Formula:
    """The fixed terms, groupings and smooths, without repeats. Bad syntax is an `InputError`."""
    text = _with_powers(text.strip().removeprefix("~").strip())
    _check_characters(text)
    groupings = [
        Grouping(by, _fixed_terms(slopes), bars == "|")
        for slopes, bars, groups in _GROUP_TERM.findall(text)
        for by in _fixed_terms(f"0 + {groups}")
    ]
    if any(not each.by or any(part.function for part in each.by) for each in groupings):
        raise InputError(f"In '{text}', name only columns after the |, as in (1|animal).")
    rest = _GROUP_TERM.sub("", text).strip().removeprefix("+")
    smooths: list[Smooth] = []
    if groupings and not rest:
        rest = "1"
    terms = _fixed_terms(rest, smooths)
    firsts = {(frozenset(each.by), each.terms): each for each in reversed(groupings)}
    groupings = [each for each in dict.fromkeys(groupings) if each in firsts.values()]
    return Formula(text, terms, tuple(groupings), tuple(dict.fromkeys(smooths)))


def _with_powers(text: str) -> str:
    """R's ways to write a square or a cube, as our functions."""
    name = r"(`[^`]*`|(?<![\w.])[A-Za-z][\w.]*)"

    def power(match: re.Match[str]) -> str:
        return f"{'square' if match[2] == '2' else 'cube'}({match[1]})"

    def polynomial(match: re.Match[str]) -> str:
        return f"({match[1]} + square({match[1]}){f' + cube({match[1]})' * (match[2] == '3')})"

    if len(text) > _MAX_LENGTH:
        return text
    text = re.sub(rf"\bI\( *{name} *(?:\^|\*\*) *([23]) *\)", power, text)
    text = re.sub(rf"\bpoly\( *{name} *, *([23]) *\)", polynomial, text)
    return re.sub(rf"{name} *\^ *([23])\b(?=[^`]*(?:`[^`]*`[^`]*)*$)", power, text)


def _check_characters(text: str) -> None:
    bare = re.sub(r"`[^`]*`", "x", text)
    if len(text) > _MAX_LENGTH or bare.count("*") + bare.count("cyclic") > _MAX_PRODUCTS:
        raise InputError("The formula is too long, or has too many interactions. Simplify it.")
    if "~" in bare:
        raise InputError(f"Write only what follows the ~ in '{text}'.")
    for name in re.findall(r"([\w.]+)\s*\(", bare):
        if name not in (*FUNCTIONS, *_USUAL_SIZES):
            raise InputError(
                f"The function '{name}' is not allowed in a formula. Use one of "
                f"{quoted([*FUNCTIONS, *_USUAL_SIZES])}, or add the values to the file as a column."
            )
    if odd := re.search(r"\*\*|__\w+__|[^\w\s.+\-*/:()|]", re.sub(r",\s*(by|k)\s*=", " ", bare)):
        raise InputError(
            f"'{odd[0]}' is not allowed in a formula. Join columns with + : * and /, and write "
            "groups as (1|animal)."
        )


class _Argument(Protocol):
    name: str
    value: int


class _Call(Protocol):
    callee: str
    args: list[_Argument]
    kwargs: dict[str, _Argument]


class _Component(Protocol):
    """A factor of a term, as `formulae` parses it. Only that of a function has a `call`."""

    name: str | float
    call: _Call


def _fixed_terms(text: str, smooths: list[Smooth] | None = None) -> tuple[Term, ...]:
    """Smooths are added to the list, where one is given."""
    if text.strip() == "1":  # The usual case, which need not wait for an import.
        return ((),)
    import formulae  # It imports SciPy, which the web process otherwise does without.

    terms: list[Term] = []
    try:
        # It knows -1 only after another term.
        description = formulae.model_description(re.sub(r"^\s*-\s*1\b", "0", text))
        if description.group_terms:
            raise InputError(f"In '{text}', add each group in brackets of its own: + (1|animal).")
        for term in description.common_terms:
            parts = [] if type(term).__name__ == "Intercept" else term.components
            if smooths is not None and len(parts) == 1 and (smooth := _smooth(parts[0])):
                smooths.append(smooth)
                terms += [] if smooth.is_drift else [smooth.variables]
            else:
                terms += itertools.product(*map(_variables, parts))
    except InputError:
        raise
    except Exception as error:  # formulae meets bad syntax with many kinds of exception.
        raise InputError(
            f"'{text}' is not a formula. Write one such as 0 + transition + (1|animal)."
        ) from error
    if not terms:
        raise InputError(f"'{text}' has no term. Add one, such as transition.")
    firsts = {frozenset(term): term for term in reversed(terms)}
    return tuple(dict.fromkeys(firsts[frozenset(term)] for term in sorted(terms, key=len)))


def _smooth(component: _Component) -> Smooth | None:
    if not hasattr(component, "call") or component.call.callee not in _USUAL_SIZES:
        return None
    call = component.call
    size = call.kwargs["k"].value if "k" in call.kwargs else _USUAL_SIZES[call.callee]
    if size not in _SMOOTH_SIZES:
        raise InputError(f"In '{component.name}', k must be a whole number from 4 to 30.")
    by = _only_column(component, [call.kwargs["by"]]) if "by" in call.kwargs else None
    return Smooth(_only_column(component, call.args), by, int(size), call.callee)


def _variables(component: _Component) -> list[Variable]:
    """A cycle is two of them."""
    if not hasattr(component, "call"):
        if not isinstance(component.name, str):
            raise InputError(f"A formula cannot hold the number {component.name}. Take it out.")
        return [Variable(component.name)]
    call = component.call
    if call.callee in _USUAL_SIZES:
        raise InputError("A smooth must be a term of its own. Write s(age, by=transition).")
    if call.callee not in FUNCTIONS:
        raise InputError(f"The function '{call.callee}' is not allowed. Use {quoted(FUNCTIONS)}.")
    column = _only_column(component, [*call.args, *call.kwargs])
    functions = ["sin", "cos"] if call.callee == "cyclic" else [call.callee]
    return [Variable(column, function) for function in functions]


def _only_column(component: _Component, arguments: Sequence[object]) -> str:
    if [type(argument).__name__ for argument in arguments] != ["LazyVariable"]:
        raise InputError(f"In '{component.name}', give the function one column and nothing else.")
    return cast(_Argument, arguments[0]).name
