"""What a careful biologist would find with no model: Holm-corrected t-tests on the units' means.

Each test takes a design's sessions, and their measures row for row. The family is every measure in
every comparison of levels.
"""

import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd
import scipy.stats

from benchmarks.trials.answers import Claim, Measure

Tests = Iterator[tuple[Claim, float]]


def _pairs(
    sessions: pd.DataFrame, measures: pd.DataFrame
) -> Iterator[tuple[str, str, Measure, pd.Series, pd.Series]]:
    means = measures.groupby([sessions["level"], sessions["unit"]]).mean()
    for versus, level in itertools.combinations(sessions["level"].unique(), 2):
        for measure, values in means.items():
            yield level, versus, Measure(*measure), values[level].dropna(), values[versus].dropna()


def between_units(sessions: pd.DataFrame, measures: pd.DataFrame) -> Tests:
    for level, versus, measure, these, those in _pairs(sessions, measures):
        test = scipy.stats.ttest_ind(these, those)
        yield Claim(level, versus, measure, test.statistic > 0), test.pvalue


def within_units(sessions: pd.DataFrame, measures: pd.DataFrame) -> Tests:
    for level, versus, measure, these, those in _pairs(sessions, measures):
        test = scipy.stats.ttest_1samp((these - those).dropna(), 0)
        yield Claim(level, versus, measure, test.statistic > 0), test.pvalue


def of_slopes(sessions: pd.DataFrame, measures: pd.DataFrame) -> Tests:
    """A slope is a claim about the upper quartile against the lower."""
    values = sessions["level"].astype(float)
    versus, level = map(str, values.quantile([0.25, 0.75]))
    along = values.groupby(sessions["unit"]).mean()
    for measure, means in measures.groupby(sessions["unit"]).mean().items():
        test = scipy.stats.linregress(along, means)
        yield Claim(level, versus, Measure(*measure), test.slope > 0), test.pvalue


def holm(tests: Tests, alpha: float = 0.05) -> list[Claim]:
    """Those that survive. A test that could not be made is not counted."""
    made = sorted((test for test in tests if not np.isnan(test[1])), key=lambda test: test[1])
    survivors = []
    for rank, (claim, p) in enumerate(made):
        if p > alpha / (len(made) - rank):
            break
        survivors.append(claim)
    return survivors
