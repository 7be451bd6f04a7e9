"""The free shape of the hazards, as the survival model uses it.

Kernels are imported only where they are used, so that planning a fit needs no Numba.
"""

import numpy as np
import pandas as pd
import scipy.linalg

from analysis.core.arrays import Floats, Integers
from analysis.models.survival.hazards.free.baselines import CURVES, find_baseline
from analysis.models.survival.hazards.free.terms import choose_terms
from analysis.models.survival.hazards.shapes import Drawing, Frailty, Grid, Listing, padded_grid
from analysis.models.survival.spec import OUTCOMES
from analysis.models.survival.stays.cells import Cells
from analysis.models.survival.stays.keys import RISK
from analysis.models.survival.stays.table import Stays
from analysis.regression.formulas import columns_of
from analysis.regression.matrices import Matrix, indicators
from analysis.regression.mixed.problem import Problem, Variance
from analysis.regression.own_columns import grouping_key

_MOST_LEVELS = 12
_WIDEST_LOG_STEP = 0.35
# The SDs of a state's trend, and of its exits' about that, as multiples of `log_shape_sd`.
_OF_STATES, _OF_EXITS = 2.0, 1.0


class FreeShape:
    def __init__(self, stays: Stays, cells: Cells) -> None:
        by_risk = stays.table.groupby("risk")
        self._floors_s, self._start = by_risk["floor_s"].max(), cells.predictor.size
        self.baselines = {
            risk: find_baseline(own, self._floors_s[risk], stays.resolution_s)
            for risk, own in by_risk["duration_s"]
        }
        values = stays.variables(stays.columns).assign(**{RISK: stays.table["risk"]})
        self.terms = choose_terms(
            stays.transitions, values, _treatments(stays, values), _replicates(stays)
        )
        self._of_exits = self.terms.encode_exits()
        self._units = self.terms.exits[RISK].map(
            {risk: each.log_time_sd for risk, each in self.baselines.items()}
        )

    def problem(self, cells: Cells) -> Problem:
        from analysis.models.survival.hazards.free.likelihood import FreeLikelihood

        return FreeLikelihood(cells, self.terms, self.baselines)

    def variances(self, first: int) -> list[Variance]:
        return self.terms.variances(self._start, first)

    def prior_root(self, log_shape_sd: float) -> Matrix:
        """Of the trends. A rare exit's leans on those of its state's others."""
        risks, units = self.terms.exits[RISK].to_numpy(), self._units.to_numpy()
        covariance = _OF_STATES**2 * (risks[:, None] == risks) + _OF_EXITS**2 * np.eye(len(risks))
        # A slope of several on the log of the time is usual where stays vary little.
        sds = log_shape_sd * np.maximum(units, 1)
        return Matrix(scipy.linalg.inv(np.linalg.cholesky(covariance * np.outer(sds, sds))))

    def listing(self) -> Listing:
        """A trend is a Weibull's shape, less one."""
        names, units = self.terms.exits["transition"], self._units.to_numpy()
        labels = [("shape_coefficient", f"trend[{name}]") for name in names]
        return Listing(labels, lambda terms: terms[-len(units) :] / units)

    def frailties(self, profiles: pd.DataFrame) -> list[Frailty]:
        return [
            Frailty(
                term.name,
                span,
                indicators(term.level_of(profiles), len(term.levels)),
                term.levels.codes[0],
            )
            for term, span in self.terms.spans(self._start)
            if term.of_replicates
        ]

    def grid(self, risk: str, durations_s: pd.Series) -> Grid:
        edges = np.log(self.baselines[risk].edges_s)
        pieces = np.ceil(np.diff(edges) / _WIDEST_LOG_STEP).astype(int)
        places = np.r_[0, np.repeat(1 / pieces, pieces).cumsum()]
        logs = np.asarray(np.interp(places, np.arange(len(edges)), edges))
        return padded_grid(logs, _WIDEST_LOG_STEP / 1.5)

    def encode(self, profiles: pd.DataFrame) -> Drawing:
        from analysis.models.survival.hazards.free.hazards import FreeHazards

        own_class, _, of_classes = self.terms.encode_profiles(profiles)
        risks = profiles[RISK].to_numpy()

        def draw(chosen: slice, predictor: Floats, terms: Floats) -> FreeHazards:
            risk = risks[chosen.start]
            baseline = self.baselines[risk]

            def factors(matrix: Matrix, curves: Integers) -> Floats:
                rows = (curves[:, None] * CURVES + np.arange(CURVES)).ravel()
                coefficients = (matrix[rows] @ terms).T.reshape(-1, CURVES)
                logs = (coefficients @ baseline.curves).reshape(terms.shape[1], len(curves), -1)
                return np.asarray(np.exp(logs))

            classes, index = np.unique(own_class[chosen], return_inverse=True)
            exits = np.flatnonzero(self.terms.exits[RISK].to_numpy() == risk)
            by_bin = factors(self._of_exits, exits), factors(of_classes, classes)
            return FreeHazards(baseline, self._floors_s[risk], np.exp(-predictor), *by_bin, index)

        return draw

    def residual_variance(self, table: pd.DataFrame, averaging: Floats, terms: Floats) -> Floats:
        """That of the log of a cumulative hazard, whatever its shape."""
        return np.full((terms.shape[1], len(averaging)), np.pi**2 / 6)


def _treatments(stays: Stays, values: pd.DataFrame) -> list[str]:
    """The classes whose effects the formula lets differ between states or transitions."""
    terms = [term for term in stays.formula.terms if set(columns_of([term])) & set(OUTCOMES)]
    names = [str(each) for term in terms for each in term if each.column not in OUTCOMES]
    return [
        name
        for name in dict.fromkeys(names)
        if values[name].dtype.kind != "f" and values[name].nunique() <= _MOST_LEVELS
    ]


def _replicates(stays: Stays) -> list[tuple[str, ...]]:
    """The design's replicates, where the formula lets them differ in their states or exits."""
    design, keys = stays.design, []
    for grouping in stays.formula.groupings:
        key = tuple(name for name in columns_of([grouping.by]) if name not in OUTCOMES)
        by_outcome = set(columns_of([grouping.by, *grouping.terms])) & set(OUTCOMES)
        if by_outcome and any(design.partitions.same(key, it) for it in design.principal):
            keys.append(key)
    return [tuple(grouping_key(name) for name in key) for key in design.partitions.distinct(keys)]
