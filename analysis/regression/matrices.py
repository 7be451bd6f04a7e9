"""A formula's terms and a table to sparse design matrices.

A table has a column of evaluated values for each variable, named as in the formula.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
import scipy.sparse

from analysis.core.arrays import Floats, Integers
from analysis.regression.formulas import Term, Variable, term_name
from analysis.regression.variables import in_natural_order
from tracks import InputError

MAX_COEFFICIENTS = 1000
_MAX_ENTRIES = 50_000_000
Matrix: TypeAlias = scipy.sparse.csr_array


@dataclass(frozen=True)
class _Coding:
    """`contrasts` has a row for each of a factor's `levels`. A number has none, and one column."""

    name: str
    levels: pd.Index | None
    contrasts: Matrix

    @property
    def labels(self) -> list[str]:
        if self.levels is None:
            return [self.name]
        return [f"{self.name}[{level}]" for level in self.levels[: self.contrasts.shape[1]]]

    def encode(self, table: pd.DataFrame) -> Matrix:
        if self.levels is None:
            return Matrix(table[self.name].to_numpy(float)[:, None])
        index = self.levels.get_indexer(table[self.name])
        return indicators(index, len(self.levels)) @ self.contrasts


@dataclass(frozen=True)
class Design:
    """
    Attributes
    ----------
    leverage
        For each column, how large a coefficient is that moves predictions by about one: small
        for a covariate in large units, and large for an intercept that lies far from the data.
    aliased
        Columns that were left out because the others determine them.
    """

    matrix: Matrix
    names: list[str]
    leverage: Floats
    aliased: list[str]
    _codings: list[list[_Coding]]
    _kept: np.typing.NDArray[np.bool_]

    def encode(self, table: pd.DataFrame) -> Matrix:
        """The same columns for other rows."""
        return _encode(self._codings, table)[:, self._kept]

    def effects_of_levels(self) -> Matrix:
        """From the coefficients to each level's effect, with those that contrasts leave implied.

        A prior on these treats all levels alike, whichever comes last.
        """
        blocks = [Matrix((0, 0))]
        for codings in self._codings:
            blocks.append(Matrix(np.ones((1, 1))))
            for coding in codings:
                blocks[-1] = scipy.sparse.kron(blocks[-1], coding.contrasts)
        return scipy.sparse.block_diag(blocks, format="csr")[:, self._kept]

    def interactions_with(self, factor: str) -> Iterator[tuple[pd.Index, Integers]]:
        """For each term that adjusts simpler ones for a factor: that one's levels, and the term's
        rows of `effects_of_levels`, with shape (levels, combinations of the other variables).
        """
        first = 0
        for codings in self._codings:
            sizes = [each.contrasts.shape[0] for each in codings]
            rows = np.arange(first, first := first + math.prod(sizes)).reshape(sizes)
            for axis, coding in enumerate(codings):
                if coding.name == factor and _adjusts(codings):
                    yield coding.levels, np.moveaxis(rows, axis, 0).reshape(sizes[axis], -1)

    def interactions(self) -> np.typing.NDArray[np.bool_]:
        """Which columns only adjust the effects of simpler terms."""
        flags = [_adjusts(codings) for codings in self._codings]
        sizes = [np.prod([len(each.labels) for each in own], dtype=int) for own in self._codings]
        return np.asarray(np.repeat(flags, sizes)[self._kept])


def _adjusts(codings: list[_Coding]) -> bool:
    return len(codings) > 1 and any(np.ptp(each.contrasts.shape) for each in codings)


def indicators(index: Integers, levels: int) -> Matrix:
    """A row with a negative index is empty."""
    known = index >= 0
    bounds = np.r_[0, known.cumsum()]
    return Matrix((np.ones(bounds[-1]), index[known], bounds), (len(index), levels))


def build_design(terms: Sequence[Term], table: pd.DataFrame, shrunk: str | None = None) -> Design:
    """A factor gets sum contrasts where the rest of its term is in the model already, as in R.

    The interactions of a factor that is `shrunk` keep all their columns. Where some combinations
    are never seen, leaving columns out would force other levels' effects to zero.
    """
    codings, spreads = [], []
    names: list[str] = []
    distance = 1.0
    for position, term in enumerate(terms):
        codings.append([_code(variable, term, terms[:position], table) for variable in term])
        count = np.prod([len(coding.labels) for coding in codings[-1]], dtype=float)
        if len(names) + count > MAX_COEFFICIENTS:
            raise InputError(
                f"With {term_name(term)}, there are over {MAX_COEFFICIENTS} coefficients, too many "
                "for memory. Drop an interaction, or make a factor with many levels a group: "
                "(1|name)."
            )
        spread = np.nan
        if numeric := [coding.name for coding in codings[-1] if coding.levels is None]:
            product = table[numeric].prod(axis=1)
            spread = product.std(ddof=0) or 1.0
            distance += (product.mean() / spread) ** 2
        labels = itertools.product(*(coding.labels for coding in codings[-1]))
        names += [":".join(parts) or "Intercept" for parts in labels]
        spreads += [spread] * int(count)
    matrix = _encode(codings, table)
    kept = _independent_columns(matrix)
    if terms and not kept.any():
        raise InputError("No term of the formula varies in these data. Add one that does.")
    held = [_adjusts(own) and shrunk in [it.name for it in own] for own in codings]
    kept |= np.repeat(held, [math.prod(len(it.labels) for it in own) for own in codings]).astype(
        bool
    )
    leverage = np.where(np.isnan(spreads), np.sqrt(distance), 1 / np.array(spreads))
    return Design(
        matrix[:, kept],
        list(itertools.compress(names, kept)),
        leverage[kept],
        list(itertools.compress(names, ~kept)),
        codings,
        kept,
    )


def aliased_columns(by_variable: Mapping[Variable, pd.Series]) -> list[str]:
    """The columns whose plain effects the others mimic, wholly or in part, as sex may a diet's."""
    variables = list(by_variable)
    values = pd.DataFrame({str(it): by_variable[it] for it in variables}).drop_duplicates()
    columns = []
    for variable in variables:
        others: list[Term] = [(), *((each,) for each in variables if each != variable)]
        without, both = (build_design(it, values) for it in (others, [*others, (variable,)]))
        if len(both.aliased) > len(without.aliased):
            columns.append(variable.column)
    return columns


def _code(variable: Variable, term: Term, earlier: Sequence[Term], table: pd.DataFrame) -> _Coding:
    def is_number(each: Variable) -> bool:
        return bool(table[str(each)].dtype.kind == "f")

    if is_number(variable):
        return _Coding(str(variable), None, Matrix(np.ones((1, 1))))
    levels, rest = pd.Index(in_natural_order(table[str(variable)].unique())), set(term) - {variable}
    contrasts = scipy.sparse.eye_array(len(levels), format="csr")
    if any(rest <= set(each) and not any(map(is_number, set(each) - rest)) for each in earlier):
        last = Matrix(-np.ones((1, len(levels) - 1)))
        contrasts = scipy.sparse.vstack([contrasts[:-1, :-1], last], format="csr")
    return _Coding(str(variable), levels, contrasts)


def _encode(codings: list[list[_Coding]], table: pd.DataFrame) -> Matrix:
    blocks = [Matrix((len(table), 0))]
    for own in codings:
        blocks.append(own[0].encode(table) if own else indicators(np.zeros(len(table), int), 1))
        for coding in own[1:]:
            blocks[-1] = row_products(blocks[-1], coding.encode(table))
    return scipy.sparse.hstack(blocks, format="csr")


def row_products(left: Matrix, right: Matrix) -> Matrix:
    """Every column of `left` times every column of `right`."""
    if np.diff(left.indptr).astype(float) @ np.diff(right.indptr) > _MAX_ENTRIES:
        raise InputError("The formula's interactions are too large for memory. Simplify it.")
    picked = right[np.repeat(np.arange(left.shape[0]), np.diff(left.indptr))]
    counts = np.diff(picked.indptr)
    columns = picked.indices + np.repeat(left.indices.astype(np.int64), counts) * right.shape[1]
    entries = (picked.data * np.repeat(left.data, counts), columns, picked.indptr[left.indptr])
    return Matrix(entries, (left.shape[0], left.shape[1] * right.shape[1]))


def _independent_columns(matrix: Matrix) -> np.typing.NDArray[np.bool_]:
    """Keep each column that the ones before it do not determine. Pivoting would reorder them."""
    gram = (matrix.T @ matrix).toarray()
    lengths = gram.diagonal().copy()
    kept = np.zeros(len(gram), dtype=bool)
    for column in range(len(gram)):
        kept[column] = gram[column, column] > 1e-11 * lengths[column]
        if kept[column]:
            row = gram[column, column:] / np.sqrt(gram[column, column])
            gram[column:, column:] -= np.outer(row, row)
    return kept
