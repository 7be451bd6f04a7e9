"""What a model with random intercepts must say about itself to be fitted."""

from dataclasses import dataclass
from typing import Protocol

import scipy.sparse

from analysis.arrays import Floats
from analysis.engine.backend import LogDensity

SD_DEGREES = 3


@dataclass(frozen=True)
class MixedPriors:
    """The *latent* vector runs: coefficients, each grouping's intercepts, the shape's coefficients.

    Coefficients are normal, and the groupings' SDs half Student t with scale `sd_scale`.
    `crude_coefficients` are a place to start from.
    """

    crude_coefficients: Floats
    coefficient_means: Floats
    coefficient_sds: Floats
    groupings: list[slice]
    shape_sds: Floats
    sd_scale: float

    @property
    def intercepts(self) -> int:
        return sum(levels.stop - levels.start for levels in self.groupings)


class Problem(Protocol):
    def likelihood_near(self, latent: Floats) -> LogDensity:
        """The log-likelihood of the latent vector, in whatever form is fastest around this one."""

    def curvature(self, latent: Floats) -> scipy.sparse.csr_array:
        """A positive approximation to minus the log-likelihood's Hessian."""
