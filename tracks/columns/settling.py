"""Giving each covariate its kind, and each of its levels one spelling."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from tracks.columns.kinds import guess_column_kind, known_levels
from tracks.errors import InputError, quoted
from tracks.reading.names import find_column
from tracks.reading.numbers import looks_numeric
from tracks.settings import split_pair


class Settled(NamedTuple):
    covariates: pd.DataFrame
    kinds: dict[str, str]


def settle_columns(
    covariates: pd.DataFrame, roles: Mapping[str, str], corrections: Sequence[str]
) -> Settled:
    """`corrections` are written NAME=KIND."""
    chosen = _chosen_kinds(corrections, list(covariates.columns))
    covariates, kinds = covariates.copy(deep=False), {}
    for name, values in covariates.items():
        kinds[name] = chosen.get(name) or guess_column_kind(values, roles)
        if chosen.get(name) == "quantity" and not looks_numeric(known_levels(values)):
            raise InputError(f"Column '{name}' holds text, so it cannot be a quantity.")
        if name not in roles.values():
            covariates[name] = _spelled_alike(values, kinds[name])
    return Settled(covariates, kinds)


def _chosen_kinds(corrections: Sequence[str], columns: list[str]) -> dict[str, str]:
    chosen = {}
    for text in corrections:
        name, kind = split_pair(text, "NAME=KIND")
        if (column := find_column(name, columns)) is None:
            raise InputError(
                f"There is no covariate '{name}' to give a kind to. "
                f"Choose among {quoted(columns, 40)}."
            )
        chosen[column] = kind
    return chosen


def _spelled_alike(values: pd.Series, kind: str) -> pd.Series:
    """Spreadsheets write 1 as 1.0. Pens 1.1 and 1.10 may differ, but doses do not."""
    if kind in ("quantity", "place"):
        return values
    levels = known_levels(values)
    short = levels.str.replace(r"^(-?\d+)\.0*$", r"\1", regex=True)
    if kind == "category" and looks_numeric(levels):
        short = short.str.replace(r"^(-?\d*\.\d*[1-9])0+$", r"\1", regex=True)
    else:
        short = short.where(short.isin(levels), levels)
    respelled = dict(zip(levels[short != levels], short[short != levels], strict=True))
    return values.map(respelled).fillna(values).astype(str) if respelled else values
