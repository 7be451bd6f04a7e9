"""The model as SciPy would have it, on a row for each stay and exit."""

import numpy as np
import pandas as pd
import scipy.special
import scipy.stats

FAMILIES = ["weibull", "gamma", "lognormal", "exponential"]


def distribution(family, predictor, shape):
    if family == "gamma":
        return scipy.stats.gamma(shape, scale=np.exp(predictor) / shape)
    if family == "lognormal":
        return scipy.stats.lognorm(shape, scale=np.exp(predictor))
    return scipy.stats.weibull_min(
        shape, scale=np.exp(predictor) / scipy.special.gamma(1 + 1 / shape)
    )


def stays_by_exits(dataset):
    """A row for each stay and exit, which says whether that exit was `taken`."""
    stays = dataset.table.join(dataset.covariates[["wind", "hen", "date", "pen"]])
    exits = stays[["behaviour", "next"]].dropna().drop_duplicates().rename(columns={"next": "exit"})
    rows = stays.reset_index(names="stay").merge(exits)
    return rows.assign(
        transition=rows["behaviour"] + ">" + rows["exit"], taken=rows["exit"] == rows["next"]
    )


def log_means(rows, predictor, latent):
    """FORMULA's predictor, from an array or from PyMC's variables."""
    names, wind = pd.Index(predictor.fixed.names), rows["wind"].to_numpy(float)
    total = latent[names.get_indexer("transition[" + rows["transition"] + "]")]
    total = total + latent[names.get_loc("wind")] * wind
    for variance in predictor.variances(None):
        grouping, _, slope = variance.name.partition(" ")
        effects = latent[variance.span][rows.groupby(grouping.split(":")).ngroup().to_numpy()]
        total = total + effects * (wind if slope else 1)
    return total


def expanded_rows(dataset, cells, point, family):
    """For FORMULA: the `stays_by_exits`, and each one's distribution."""
    rows, shape = stays_by_exits(dataset), 1.0
    if family != "exponential":
        shape = np.exp(point[cells.predictor.size :])[rows.groupby("behaviour").ngroup()]
    return rows, distribution(family, log_means(rows, cells.predictor, point), shape)


FORMULA = "0 + transition + wind + (1 + wind|hen) + (1|hen:date) + (1|pen:transition)"
