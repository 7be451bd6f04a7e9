"""What a model with random effects must say about itself to be fitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
import scipy.sparse

from analysis.core.arrays import Floats, LogDensity
from analysis.regression.matrices import Design

HEAVY_DEGREES = 3


class Variance(NamedTuple):
    """Normal effects with one SD, whose prior is half Student t with this `scale`.

    They are correlated, level by level, with those from number `first` up to these. `term_size`
    counts the effects of their whole term in the formula. Variances with the same `pool`, such as
    one grouping's for each transition, lean on each other. `degrees` replace the usual ones.
    """

    name: str
    span: slice
    scale: float
    first: int
    term_size: int
    pool: str = ""
    degrees: float | None = None


@dataclass(frozen=True)
class MixedPriors:
    """The *latent* vector runs: coefficients, each variance's effects, the shape's coefficients.

    `root` times the distance of all coefficients from their `means` is standard normal or, in its
    `heavy_rows`, Student t. `crude` is a place to start from, for those before the shape's.

    In a pool, the half Student t is on the SDs' geometric mean, and their logs are normal about
    its log with an SD of `sd_spread`.
    """

    crude: Floats
    means: Floats
    root: scipy.sparse.csr_array
    variances: list[Variance]
    sd_degrees: float = 3
    correlation_eta: float = 2
    sd_spread: float | None = None
    heavy_rows: Sequence[int] = ()

    @property
    def pools(self) -> list[list[int]]:
        """The numbers of the variances in each. One that leans on no other is a pool of its own."""
        pools: dict[str | int, list[int]] = {}
        for at, variance in enumerate(self.variances):
            pools.setdefault(variance.pool if variance.pool and self.sd_spread else at, []).append(
                at
            )
        return list(pools.values())

    def degrees_of(self, pool: list[int]) -> float:
        return self.variances[pool[0]].degrees or self.sd_degrees

    @property
    def size(self) -> int:
        return len(self.means) + sum(each.span.stop - each.span.start for each in self.variances)

    @property
    def coefficients(self) -> np.typing.NDArray[np.int64]:
        """Their places in the latent vector."""
        shapes = len(self.means) - len(self.crude)
        return np.concatenate([range(len(self.crude)), np.arange(self.size - shapes, self.size)])

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The later and the earlier variance of each correlation."""
        return [
            (at, other) for at, it in enumerate(self.variances) for other in range(it.first, at)
        ]


def prior_root(design: Design, sds: Floats) -> scipy.sparse.csr_array:
    """From coefficients to the levels' effects in units of `sds`, which has one for each column."""
    return design.effects_of_levels() @ scipy.sparse.diags_array(1 / sds)


class Problem(Protocol):
    def likelihood_near(self, latent: Floats) -> LogDensity:
        """The log-likelihood of the latent vector, in whatever form is fastest around this one."""

    def curvature(self, latent: Floats) -> scipy.sparse.csr_array:
        """A positive approximation to minus the log-likelihood's Hessian."""
