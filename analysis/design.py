"""A formula's terms and a table to sparse design matrices."""

import itertools
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import scipy.sparse

from analysis.arrays import Floats, Integers
from analysis.formulas import Term, Variable, column_aliases, term_name
from tracks import Dataset, InputError
from tracks.reading.numbers import is_missing, looks_numeric, parse_numbers

MAX_COEFFICIENTS = 1000
_FUNCTIONS: dict[str | None, Callable[[pd.Series], pd.Series]] = {
    None: lambda values: values,
    "log": np.log,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
    "center": lambda values: values - values.mean(),
    "scale": lambda values: (values - values.mean()) / values.std(),
}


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

    matrix: scipy.sparse.csr_array
    names: list[str]
    leverage: Floats
    aliased: list[str]


def nameable_columns(dataset: Dataset) -> pd.DataFrame:
    """The covariates, also under the names of their roles and of the calendar's parts."""
    aliases = column_aliases(dataset.outline())
    return dataset.covariates.assign(
        **{alias: dataset.covariates[name] for alias, name in aliases.items()}
    )


def is_unknown(values: pd.Series, factors: Collection[str] = ("animal",)) -> pd.Series:
    if values.name in factors or values.dtype.kind == "f":
        return values.isna()
    # Among words, "none" is a level like any other.
    return is_missing(values) if looks_numeric(values) else values.isin(["", "NA"])


def evaluate(variable: Variable, values: pd.Series, factors: Collection[str]) -> pd.Series:
    """Floats for a numeric variable and text for a factor. `values` has nothing missing."""
    if variable.function == "factor" or (variable.column in factors and not variable.function):
        return values.astype(str)
    if not pd.api.types.is_numeric_dtype(values):
        if not looks_numeric(values):
            if variable.function:
                raise InputError(f"{variable} needs numbers, but the column holds text.")
            return values
        values = parse_numbers(values)
    with np.errstate(all="ignore"):
        numbers = _FUNCTIONS[variable.function](values)
    if not np.isfinite(numbers).all():
        raise InputError(
            f"{variable} is undefined for the value {values[~np.isfinite(numbers)].iloc[0]:g}. "
            "Use another function (log1p allows zero), or none."
        )
    return numbers


def distinct_rows(table: pd.DataFrame) -> tuple[Integers, pd.DataFrame]:
    """The table's distinct rows in sorted order, and which of them each row is."""
    if table.columns.empty:
        return np.zeros(len(table), dtype=np.int64), table.iloc[:1].reset_index(drop=True)
    index = table.groupby(list(table.columns), observed=True).ngroup().to_numpy()
    return index, table.iloc[np.unique(index, return_index=True)[1]].reset_index(drop=True)


def indicators(index: Integers, levels: int) -> scipy.sparse.csr_array:
    rows = len(index)
    return scipy.sparse.csr_array((np.ones(rows), index, np.arange(rows + 1)), (rows, levels))


def build_design(terms: Sequence[Term], table: pd.DataFrame) -> Design:
    """`table` has a column of evaluated values for each variable, named as in the formula.

    A factor gets sum contrasts where the rest of its term is in the model already, as in R, and
    a column for each level otherwise.
    """
    blocks, spreads = [], []
    names: list[str] = []
    spanned: list[set[Variable]] = []
    distance = 1.0
    for term in terms:
        numeric = {variable for variable in term if table[str(variable)].dtype.kind == "f"}
        block = scipy.sparse.csr_array(np.ones((len(table), 1)))
        labels: list[list[str]] = []
        spread = np.nan
        for variable in term:
            values = table[str(variable)]
            rest = set(term) - {variable}
            contrasted = any(
                rest <= earlier and not _has_numbers(earlier - rest, table) for earlier in spanned
            )
            columns, column_names = _code(variable, values, contrasted)
            if len(names) + block.shape[1] * columns.shape[1] > MAX_COEFFICIENTS:
                raise InputError(
                    f"With {term_name(term)}, there are over {MAX_COEFFICIENTS} coefficients. "
                    "Drop an interaction, or make a factor with many levels a group: (1|name)."
                )
            block = _row_products(block, columns)
            labels.append(column_names)
        if numeric:
            product = table[[str(variable) for variable in numeric]].prod(axis=1)
            spread = product.std(ddof=0) or 1.0
            distance += (product.mean() / spread) ** 2
        blocks.append(block)
        names += [":".join(parts) or "Intercept" for parts in itertools.product(*labels)]
        spreads += [spread] * block.shape[1]
        spanned.append(set(term))

    matrix = scipy.sparse.hstack(blocks, format="csr")
    kept = _independent_columns(matrix)
    if not kept.any():
        raise InputError("No term of the formula varies in these data. Add one that does.")
    leverage = np.where(np.isnan(spreads), np.sqrt(distance), 1 / np.array(spreads))
    return Design(
        matrix[:, kept],
        list(itertools.compress(names, kept)),
        leverage[kept],
        list(itertools.compress(names, ~kept)),
    )


def _has_numbers(variables: set[Variable], table: pd.DataFrame) -> bool:
    return any(table[str(variable)].dtype.kind == "f" for variable in variables)


def _code(
    variable: Variable, values: pd.Series, contrasted: bool
) -> tuple[scipy.sparse.csr_array, list[str]]:
    if values.dtype.kind == "f":
        return scipy.sparse.csr_array(values.to_numpy()[:, None]), [str(variable)]
    index, levels = pd.factorize(values, sort=True)
    columns = indicators(index, len(levels))
    names = [f"{variable}[{level}]" for level in levels]
    if not contrasted:
        return columns, names
    last = scipy.sparse.csr_array(-np.ones((1, len(levels) - 1)))
    return columns @ scipy.sparse.vstack([scipy.sparse.eye_array(len(levels) - 1), last]), names[
        :-1
    ]


def _row_products(
    left: scipy.sparse.csr_array, right: scipy.sparse.csr_array
) -> scipy.sparse.csr_array:
    """Every column of `left` times every column of `right`."""
    return scipy.sparse.hstack(
        [right.multiply(left[:, [column]]) for column in range(left.shape[1])]
        or [scipy.sparse.csr_array((left.shape[0], 0))],
        format="csr",
    )


def _independent_columns(matrix: scipy.sparse.csr_array) -> np.typing.NDArray[np.bool_]:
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
