"""The one interval that every table reports."""

import numpy as np

from analysis.core.arrays import Floats

TAIL = 0.025


def median_and_interval(draws: Floats, centre: str = "median") -> dict[str, Floats]:
    """Columns with the median and central 95% interval over the first axis, flattened."""
    lower, median, upper = np.quantile(draws, [TAIL, 0.5, 1 - TAIL], axis=0)
    return {centre: median.ravel(), "lower": lower.ravel(), "upper": upper.ravel()}


def mean_and_interval(draws: Floats, centre: str) -> dict[str, Floats]:
    """For shares and probabilities, whose means add up to one where their medians would not."""
    columns = median_and_interval(draws, centre)
    mean = draws.mean(axis=0).ravel()
    # A share that is nearly always zero can have its mean outside the central interval.
    return {
        centre: mean,
        "lower": np.minimum(columns["lower"], mean),
        "upper": np.maximum(columns["upper"], mean),
    }
