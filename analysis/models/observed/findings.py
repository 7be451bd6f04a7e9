"""Sentences about a dataset, before any fit."""

from collections.abc import Iterator

import numpy as np

from analysis.core.results import Contents
from analysis.sequences.findings import describe_budget


def describe(contents: Contents) -> Iterator[str]:
    """The budget, then how far the raters overlap if there are any to compare."""
    yield from describe_budget(contents)
    if contents.has("raters"):
        raters = contents.table("raters")
        overlap = np.average(raters["overlap"], weights=raters["either_s"])
        yield f"When one of two raters scored a behaviour, both did for {overlap:.0%} of the time."
