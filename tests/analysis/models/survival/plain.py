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


def expanded_rows(dataset, cells, point, family):
    """For FORMULA. Each row has its exit's distribution, and whether that exit was `taken`."""
    stays = dataset.table.join(dataset.covariates[["wind", "hen", "date", "pen"]])
    exits = stays[["behaviour", "next"]].dropna().drop_duplicates().rename(columns={"next": "exit"})
    rows = stays.reset_index(names="stay").merge(exits)
    rows["transition"], wind = rows["behaviour"] + ">" + rows["exit"], rows["wind"].astype(float)
    predictor = cells.predictor
    coefficients = pd.Series(point[: len(predictor.fixed.names)], predictor.fixed.names)
    log_mean = ("transition[" + rows["transition"] + "]").map(coefficients) + coefficients[
        "wind"
    ] * wind
    for variance in predictor.variances(None):
        grouping, _, slope = variance.name.partition(" ")
        effects = point[variance.span][rows.groupby(grouping.split(":")).ngroup()]
        log_mean += effects * (wind if slope else 1)
    shape = 1.0
    if family != "exponential":
        shape = np.exp(point[predictor.size :])[rows.groupby("behaviour").ngroup()]
    return rows.assign(taken=rows["exit"] == rows["next"]), distribution(family, log_mean, shape)


FORMULA = "0 + transition + wind + (1 + wind|hen) + (1|hen:date) + (1|pen:transition)"
