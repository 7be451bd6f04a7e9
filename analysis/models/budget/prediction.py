"""A state's share in the population: its mean over the distribution of all random effects."""

import numpy as np
import pandas as pd
import scipy.special

from analysis.core.arrays import Floats
from analysis.models.budget.share_model import ShareDesign, ShareFit
from analysis.regression.mixed.predictor import Groups, names_in

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(31)


def population_shares(fit: ShareFit, values: pd.DataFrame, most_draws: int | None = None) -> Floats:
    """Draws of the mean share over all random effects, with shape (draws, rows of `values`)."""
    predictor, posterior = fit.design.predictor, fit.mixed.posterior
    coefficients = posterior.of("coefficient")
    kept = slice(None, None, len(coefficients) // most_draws + 1 if most_draws else 1)
    sds = posterior.of("sd")[kept]
    logits = coefficients[kept] @ predictor.fixed.encode(values).T
    squares = _mean_products(fit.design, values)
    variances = sds**2 @ np.diagonal(squares, axis1=1, axis2=2).T
    for at, (one, other) in enumerate(fit.mixed.priors.pairs):
        covariance = posterior.of("correlation")[kept, at] * sds[:, one] * sds[:, other]
        variances += 2 * np.outer(covariance, squares[:, one, other])
    roots = np.sqrt(np.maximum(variances, 0))
    shares = sum(
        weight * scipy.special.expit(logits + node * roots)
        for node, weight in zip(_NODES, _WEIGHTS / _WEIGHTS.sum(), strict=True)
    )
    return np.asarray(np.clip(shares, 1e-12, 1 - 1e-12))


def _mean_products(design: ShareDesign, values: pd.DataFrame) -> Floats:
    """Of what multiplies each two random effects, with shape (rows of `values`, SDs, SDs).

    A slope's variable that is not among the values is averaged over the units. A drift's SD is its
    size.
    """
    blocks = []
    for part in design.predictor.parts:
        known = isinstance(part, Groups) and set(names_in(part.grouping.terms)) <= set(values)
        if not isinstance(part, Groups):
            own = np.full((len(values), len(part.scales)), len(part.scales) ** -0.5)
        else:
            own = part.slope_values(values if known else design.table).toarray()
        products = own[:, :, None] * own[:, None, :]
        blocks.append(products if known else products.mean(axis=0))
    sizes = np.cumsum([0, *(block.shape[-1] for block in blocks)])
    whole = np.zeros((len(values), sizes[-1], sizes[-1]))
    for block, start, end in zip(blocks, sizes[:-1], sizes[1:], strict=True):
        whole[:, start:end, start:end] = block
    return whole
