"""A formula's linear predictor: fixed coefficients, then each smooth's and each grouping's effects.

A table has each variable's evaluated values under its name in the formula, and the text of each
column that names groups under its `grouping_key`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse

from analysis.core.arrays import Floats
from analysis.regression.formulas import Formula, Grouping, Smooth, Term, term_name
from analysis.regression.matrices import Design, Matrix, build_design, indicators, row_products
from analysis.regression.mixed.bases import bends, random_walk
from analysis.regression.mixed.problem import Variance
from analysis.regression.own_columns import grouping_key
from analysis.regression.variables import distinct_rows, in_natural_order
from tracks import InputError

_MOST_EFFECTS, _MOST_CORRELATED = 500_000, 64


def names_in(terms: Sequence[Term]) -> list[str]:
    """The terms' variables as they are written, each once, in order of appearance."""
    return list(dict.fromkeys(str(variable) for term in terms for variable in term))


class Groups:
    """A column for each slope and level, with one slope's levels together."""

    def __init__(self, grouping: Grouping, table: pd.DataFrame, weights: Floats) -> None:
        self.grouping, self.name = grouping, term_name(grouping.by)
        self._keys = [grouping_key(variable.column) for variable in grouping.by]
        self.columns = self._keys + names_in(grouping.terms)
        self.levels = pd.MultiIndex.from_frame(distinct_rows(table[self._keys])[1])
        if len(self.levels) < 2:
            raise InputError(
                f"'{self.name}' has only one level. Take {grouping} out of the formula."
            )
        index, values = distinct_rows(table[names_in(grouping.terms)])
        self._design = design = build_design(grouping.terms, values)
        # The sampler moves best if a slope is tied to ones that have more data.
        self._order = np.argsort(-(np.bincount(index, weights) @ (design.matrix != 0)), stable=True)
        self.slopes = [design.names[at] for at in self._order]
        self.scales = design.leverage[self._order]
        self.sd_names = [
            self.name if slope == "Intercept" else f"{self.name} ({slope})" for slope in self.slopes
        ]
        self.width, self.correlated = len(self.levels), grouping.correlated
        # The column for each of whose levels it has an independent SD, if there is one.
        one_term = len(grouping.terms) == 1 and not self.correlated
        self.apart_by = term_name(grouping.terms[0]) if one_term else None
        if self.correlated and len(self.slopes) > _MOST_CORRELATED:
            raise InputError(
                f"{grouping} has {len(self.slopes)} slopes, too many to correlate (at most "
                f"{_MOST_CORRELATED}). Write || in place of |."
            )

    def slope_values(self, table: pd.DataFrame) -> Matrix:
        return self._design.encode(table)[:, self._order]

    def encode(self, table: pd.DataFrame) -> Matrix:
        """A level that the model has not seen is a typical one."""
        level = self.levels.get_indexer(pd.MultiIndex.from_frame(table[self._keys]))
        return row_products(self.slope_values(table), indicators(level, self.width))


class Curves:
    """A smooth or a drift as random effects, scaled so that an SD is about the curve's size."""

    correlated = False

    def __init__(self, smooth: Smooth, table: pd.DataFrame) -> None:
        self.smooth, self.columns = smooth, names_in([smooth.variables])
        values = table[smooth.column]
        if values.dtype.kind != "f" or values.nunique() < 4:
            raise InputError(f"{smooth} needs a column with at least four different numbers.")
        if smooth.by and table[smooth.by].dtype.kind == "f":
            raise InputError(f"In {smooth}, by must name classes such as transition, not numbers.")
        self.levels = pd.Index(in_natural_order(table[smooth.by].unique()) if smooth.by else [""])
        self.name = f"{smooth.function}({smooth.column})"
        self.sd_names = [f"{self.name} ({by})" if by else self.name for by in self.levels]
        self.scales, self.range = np.ones(len(self.levels)), (values.min(), values.max())
        self.apart_by = smooth.by if smooth.is_drift else None
        make_basis = random_walk if smooth.is_drift else bends
        self._basis = make_basis(*self.range, min(smooth.size, values.nunique()))
        self.width = self._basis(np.array(self.range)).shape[1]

    def encode(self, table: pd.DataFrame) -> Matrix:
        by = table[self.smooth.by] if self.smooth.by else [""] * len(table)
        basis = Matrix(self._basis(table[self.smooth.column].clip(*self.range).to_numpy()))
        return row_products(indicators(self.levels.get_indexer(by), len(self.levels)), basis)


@dataclass(frozen=True)
class Predictor:
    formula: Formula
    fixed: Design
    curves: list[Curves]
    groups: list[Groups]

    @property
    def parts(self) -> list[Curves | Groups]:
        return [*self.curves, *self.groups]

    @property
    def size(self) -> int:
        return len(self.fixed.names) + sum(part.width * len(part.scales) for part in self.parts)

    def span(self, part: Curves | Groups) -> slice:
        sizes = [each.width * len(each.scales) for each in self.parts]
        start = len(self.fixed.names) + sum(sizes[: self.parts.index(part)])
        return slice(start, start + part.width * len(part.scales))

    def encode(
        self, table: pd.DataFrame, groups: Sequence[Groups] | None = None, *, fixed: bool = True
    ) -> Matrix:
        """With only some of the `groups` if they are given, and without the rest unless `fixed`."""
        wanted = [*self.curves * fixed, *(self.groups if groups is None else groups)]
        blank = Matrix((len(table), len(self.fixed.names)))
        blocks = [self.fixed.encode(table) if fixed else blank]
        blocks += [
            part.encode(table)
            if part in wanted
            else Matrix((len(table), part.width * len(part.scales)))
            for part in self.parts
        ]
        return scipy.sparse.hstack(blocks, format="csr")

    def variances(self, scale: float | None, pooled_by: Collection[str] = ()) -> list[Variance]:
        """One for each SD. Without a `scale` for their priors, each gets one for its units.

        A part's SDs form a pool if it has one for each level of a column that they are `pooled_by`.
        """
        variances: list[Variance] = []
        for part in self.parts:
            first, span = len(variances), self.span(part)
            for at, start in enumerate(range(span.start, span.stop, part.width)):
                variances.append(
                    Variance(
                        part.sd_names[at],
                        slice(start, start + part.width),
                        scale or part.scales[at],
                        first if part.correlated else first + at,
                        0 if isinstance(part, Curves) else span.stop - span.start,
                        part.sd_names[0] if part.apart_by in pooled_by else "",
                    )
                )
        return variances


def build_predictor(
    formula: Formula, table: pd.DataFrame, weights: Floats, shrunk: str | None = None
) -> Predictor:
    """`weights` says how much each row tells. `shrunk` is as in `build_design`."""
    predictor = Predictor(
        formula,
        build_design(formula.terms, distinct_rows(table[names_in(formula.terms)])[1], shrunk),
        [Curves(smooth, table) for smooth in formula.smooths],
        [Groups(grouping, table, weights) for grouping in formula.groupings],
    )
    names = pd.Index([name for part in predictor.parts for name in part.sd_names])
    if names.has_duplicates:
        raise InputError(f"The formula has '{names[names.duplicated()][0]}' twice. Take one out.")
    if predictor.size > _MOST_EFFECTS:
        raise InputError(
            f"The formula has {predictor.size:,} effects, too many for memory (at most "
            f"{_MOST_EFFECTS:,}). Drop the slopes of its largest grouping."
        )
    return predictor
