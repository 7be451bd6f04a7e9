"""A regression on the steps' covariates, of switching or of means: from columns to a design."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.sparse
from pydantic import JsonValue

from analysis.core.arrays import Floats
from analysis.regression.formulas import Formula, parse_formula
from analysis.regression.matrices import Matrix
from analysis.regression.mixed.predictor import Curves, build_predictor
from analysis.regression.own_columns import grouping_key, own_column
from analysis.regression.variables import evaluate
from tracks import InputError

# The column that counts the steps with each row of covariates. Saved models hold this name.
STEPS = own_column("steps")


class StepRegression:
    """`rows` has the distinct typed values that it was fitted to, and the `STEPS` of each.

    The fixed columns are centred and made orthonormal. The model's own values then hold at their
    average, and one prior suits covariates in any units, however they are correlated.
    """

    def __init__(self, formula: Formula, rows: pd.DataFrame) -> None:
        if () not in formula.terms or any(
            it.correlated and len(it.terms) > 1 for it in formula.groupings
        ):
            raise InputError(
                "A formula for switching or for means keeps its intercept, and cannot correlate "
                "slopes. Leave out any 0 +, and write (1 + wind || animal)."
            )
        self.formula, self.rows, weights = formula, rows, rows[STEPS].to_numpy(float)
        self.predictor = build_predictor(formula, self._variables(rows), weights)
        self.names, self.variances = self.predictor.fixed.names[1:], self.predictor.variances(None)
        fixed = self.predictor.fixed.encode(self._variables(rows)).toarray()[:, 1:]
        self._centre = weights @ fixed / weights.sum()
        weighted = (fixed - self._centre) * np.sqrt(weights / weights.sum())[:, None]
        self.rotation = (
            scipy.linalg.inv(np.linalg.qr(weighted, "r")) if self.names else np.empty((0, 0))
        )

    @cached_property
    def weights(self) -> Floats:
        """Of the rows, adding up to 1. Any animals that they name weigh the same."""
        weights = self.rows[STEPS].astype(float)
        if "animal" in self.rows:
            weights /= weights.groupby(self.rows["animal"]).transform("sum")
        return np.asarray(weights.to_numpy() / weights.sum())

    def quantiles(self, name: str, shares: Sequence[float] | Floats) -> Floats:
        values = self.rows[name].to_numpy()
        return np.asarray(np.quantile(values, shares, weights=self.weights, method="inverted_cdf"))

    def _variables(self, rows: pd.DataFrame) -> pd.DataFrame:
        values = {
            str(it): evaluate(it, rows[it.column], self.rows[it.column])
            for it in self.formula.variables
        }
        groups = {grouping_key(name): rows[name].astype(str) for name in self.formula.group_columns}
        return pd.DataFrame(values | groups, rows.index)

    def encode(self, rows: pd.DataFrame, *, typical: bool = False) -> Matrix:
        """A `typical` animal has no random effects, and nor has one that the fit never saw."""
        whole = self.predictor.encode(self._variables(rows), [] if typical else None)
        end = 1 + len(self.names)
        fixed = (whole[:, 1:end].toarray() - self._centre) @ self.rotation
        return scipy.sparse.hstack([Matrix(fixed), whole[:, end:]], format="csr")

    def without_drift(self, design: Matrix) -> Matrix:
        """For tracks from another time."""
        kept = np.ones(self.predictor.size)
        for curves in self.predictor.curves:
            kept[self.predictor.span(curves)] = not curves.smooth.is_drift
        return Matrix(design * kept[1:])

    def loadings(self, rows: pd.DataFrame) -> Floats:
        """For each row and SD, what a new animal's effect of that kind is multiplied by."""
        table = self._variables(rows)
        parts = [
            np.zeros((len(rows), len(part.scales)))
            if isinstance(part, Curves)
            else part.slope_values(table).toarray()
            for part in self.predictor.parts
        ]
        return np.hstack([np.empty((len(rows), 0)), *parts])

    def to_json(self) -> dict[str, JsonValue]:
        return {"formula": self.formula.text, "rows": self.rows.to_dict("list")}

    @classmethod
    def from_json(cls, saved: Mapping[str, JsonValue]) -> "StepRegression":
        return cls(parse_formula(str(saved["formula"])), pd.DataFrame(saved["rows"]))
