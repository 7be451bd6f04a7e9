"""The values of covariates at which answers are given. Tables call each a `setting`."""

import itertools
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from analysis.models.survival.spec import MEMORY, MOST_COMBINATIONS
from analysis.models.survival.stays.table import Stays
from analysis.regression.variables import in_natural_order
from tracks import InputError
from tracks.errors import quoted
from tracks.settings import split_pair

_MOST_LEVELS, _MOST_SCENARIOS = 16, 40


class Scenario(NamedTuple):
    """Those of one `variable` are contrasted with each other. Its effect may lie `on_a_line`.

    Of two classes that interact, only scenarios that differ in one of them are.
    """

    name: str
    variable: str
    values: dict[str, str | float]
    on_a_line: bool = False
    is_combination: bool = False

    @property
    def is_class(self) -> bool:
        return self.is_combination or isinstance(self.values.get(self.variable), str)

    @property
    def level(self) -> str:
        return ":".join(map(str, self.values.values())) or "all"


AS_OBSERVED = Scenario("all", "", {})


def scenarios_for(stays: Stays, asked: Sequence[str], left_out: Collection[str]) -> list[Scenario]:
    """Each level or quartile of each covariate by itself, and then what the user `asked` for."""
    variables = stays.formula.variables + stays.shape_formula.variables
    names = [name for name in stays.design.treatments if name not in left_out]
    factors = {each.column for each in variables if each.function == "factor"}
    bent = {each.column for each in variables if each.function in ("square", "cube", "sin")}
    bent |= factors | {smooth.column for smooth in stays.formula.smooths}
    scenarios: list[Scenario] = []
    for name in sorted(names, key=lambda name: name in MEMORY):
        levels = _levels(stays.columns[name], name in factors)
        on_a_line = stays.columns[name].dtype.kind == "f" and name not in bent
        if 1 < len(levels) <= min(_MOST_LEVELS, _MOST_SCENARIOS - len(scenarios)):
            scenarios += [Scenario(_name({name: it}), name, {name: it}, on_a_line) for it in levels]
    scenarios += _combinations(stays, scenarios)
    for text in asked:
        pairs = (split_pair(part, "NAME=VALUE") for part in re.split(r"[,;] *(?=[^,;=]+=)", text))
        values = {name: _value(stays, name, value, names, factors) for name, value in pairs}
        scenarios.append(Scenario(_name(values), "your settings", values))
    return list({each.name: each for each in reversed(scenarios)}.values())[::-1]


def _combinations(stays: Stays, scenarios: list[Scenario]) -> list[Scenario]:
    """Of the levels of two classes that interact, as far as they were seen together."""
    classes = {it.variable for it in scenarios if isinstance(it.values[it.variable], str)}
    pairs = ([it.column for it in term if it.column in classes] for term in stays.formula.terms)
    combinations = []
    for pair in dict.fromkeys(tuple(sorted(it)) for it in pairs if len(it) == 2):
        seen = set(stays.columns[list(pair)].drop_duplicates().itertuples(index=False, name=None))
        levels = [in_natural_order(stays.columns[name].unique()) for name in pair]
        for both in itertools.product(*levels) if len(seen) <= MOST_COMBINATIONS else ():
            if both in seen:
                values: dict[str, str | float] = dict(zip(pair, both, strict=True))
                combinations.append(Scenario(_name(values), ":".join(pair), values, False, True))
    return combinations


def _name(values: dict[str, str | float]) -> str:
    return ", ".join(
        f"{name}={value if isinstance(value, str) else format(value, '.6g')}"
        for name, value in values.items()
    )


def _levels(values: pd.Series, is_factor: bool) -> list[str | float]:
    if values.dtype.kind != "f":
        return [*in_natural_order(values.unique())]
    if is_factor or values.nunique() <= 5:
        return sorted(values.unique())
    quartiles = values.quantile([0.25, 0.5, 0.75], interpolation="nearest").unique()
    return list(quartiles) if len(quartiles) > 1 else [values.min(), values.max()]


def _value(stays: Stays, name: str, text: str, names: list[str], factors: set[str]) -> str | float:
    if name not in names:
        raise InputError(
            f"The formulas have no covariate '{name}' to set. They have: {quoted(names)}."
        )
    known = stays.columns[name]
    value = float(pd.to_numeric(text, errors="coerce")) if known.dtype.kind == "f" else text
    if known.dtype.kind != "f" or name in factors:
        if not (known == value).any():
            raise InputError(
                f"'{name}' is never '{text}'. Use one of {quoted(known.unique(), 20)}."
            )
    elif not known.min() <= value <= known.max():
        raise InputError(f"Set '{name}' within the data, from {known.min():g} to {known.max():g}.")
    return value
