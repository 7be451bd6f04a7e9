"""The record of a family of distributions.

Specs read these records, so a family's file imports Numba only inside its kernel's `build`, and
reaches SciPy's parts through `scipy`, which loads them on first use.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from analysis.core.arrays import Floats
from analysis.hmm.families.priors import MovementPriors, NormalPrior
from analysis.hmm.terms import Distribution, Kernel

Use = Literal["step", "turn", "stream"]


class Scaling(NamedTuple):
    """The mean and SD of the data or, for a positive family, of their logs."""

    centre: float
    scale: float


@dataclass(frozen=True, kw_only=True)
class Family:
    """One measure's distribution in each state.

    Its `parameters` are unconstrained. They have a row each, and the states along their last axis.
    The first row of a positive or real family is its standardised mean, which orders the states.

    Attributes
    ----------
    name, title
        As it is typed in a spec, and as it is written in a sentence.
    uses
        Whether it is offered for steps, turns or further measures.
    support
        A positive family never sees a zero: those have a share of their own.
    priors
        The normal prior of each row of the parameters.
    kernel
        The log density and its gradient. For an exponential family, that is `linear.LINEAR`.
    data
        From the values, of shape (steps,) and NaN where missing, to the kernel's rows of data.
    link
        From the parameters to the kernel's own. It must be smooth: its slopes are differences.
    distribution
        The CDF and the simulator, for plots, residuals and checks.
    report
        The mean and the SD or, on the circle, (x, y) along the mean with the concentration as its
        length.
    shifted
        Needed for its mean to move with covariates or the last value: (a, b, c, p, q), such that
        log f = a + b u + c u^2 + p exp(q u), where u is the standard score or the centred log.
    mean_cosine
        Of a turn. It says how far several steps lead; without it, as far as a random walk's.
    """

    name: str
    title: str
    uses: tuple[Use, ...]
    support: Literal["positive", "real", "circle"]
    priors: Callable[[MovementPriors, Scaling], list[NormalPrior]]
    kernel: Kernel
    data: Callable[[Floats, Scaling], list[Floats]]
    link: Callable[[Floats, Scaling], list[Floats]]
    distribution: Callable[[Floats, Scaling], Distribution]
    report: Callable[[Floats, Scaling], list[Floats]]
    shifted: Callable[[Floats, Scaling], list[Floats]] | None = None
    mean_cosine: Callable[[Floats], Floats] = lambda parameters: 0 * parameters[0]
