"""Each level's random effects, as a table."""

import pandas as pd

from analysis.core.intervals import median_and_interval
from analysis.regression.mixed.inference import MixedFit
from analysis.regression.mixed.predictor import Groups

_COLUMNS = ["grouping", "term", "level", "median", "lower", "upper"]
_MOST_LISTED = 10_000


def random_effects(fit: MixedFit, spans: dict[Groups, slice]) -> pd.DataFrame:
    """Groupings with very many effects, such as each animal's days, are left out."""
    parts = [
        pd.MultiIndex.from_product(
            [[groups.name], groups.slopes, groups.levels.map(":".join)], names=_COLUMNS[:3]
        )
        .to_frame(index=False)
        .assign(**median_and_interval(fit.latent[:, span].astype(float)))
        for groups, span in spans.items()
        if span.stop - span.start <= _MOST_LISTED
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=_COLUMNS)
