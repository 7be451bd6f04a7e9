"""The wrapped Cauchy distribution. Its pull is 2 rho / (1 - rho^2), for the concentration rho.

The kernel's parameters are (x, y), which points along the mean and has length rho.
"""

import math

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.families.angles import about, angle_priors, mean_and_concentration, pull
from analysis.hmm.families.family import Family, Scaling
from analysis.hmm.terms import Compiled, Distribution, Kernel


def wrapped_cauchy(mean: Floats, rho: Floats) -> Distribution:
    """Both parameters have shape (states,)."""
    width = (1 - rho) / (1 + rho)
    centred = Distribution(
        lambda x: np.arctan(np.tan(x / 2) / width[:, None]) / np.pi,
        lambda path, rng: (
            2 * np.arctan(width[path] * np.tan(np.pi * (rng.random(len(path)) - 0.5)))
        ),
    )
    return about(mean, centred)


def cosines_and_sines(angles: Floats) -> list[Floats]:
    """The kernel's data."""
    return [np.cos(angles), np.sin(angles)]


def _link(parameters: Floats, scaling: Scaling) -> list[Floats]:
    vector = pull(parameters)
    return list(vector / (1 + np.sqrt(1 + (vector**2).sum(axis=0))))


def _distribution(parameters: Floats, scaling: Scaling) -> Distribution:
    x, y = _link(parameters, scaling)
    return wrapped_cauchy(*mean_and_concentration(x, y, parameters))


def _build() -> Compiled:
    from analysis.hmm.families.ties import first_tied
    from analysis.inference.kernels import kernel

    @kernel
    def multiply_wrapped_cauchy(
        product: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
    ) -> None:
        """f = (1 - rho^2) / (2 pi (1 + rho^2 - 2 x cos(angle) - 2 y sin(angle))).

        f is never far from 1, so it needs no logarithm. Saves the reciprocal of the bracket.
        """
        cosines, sines = data[0, steps], data[1, steps]
        for state in range(len(product)):
            x, y, tied = parameters[0, state], parameters[1, state], first_tied(parameters, state)
            square = x * x + y * y
            if tied == state:
                for step in range(len(cosines)):
                    saved[state, step] = 1 / (
                        1 + square - 2 * x * cosines[step] - 2 * y * sines[step]
                    )
            top = (1 - square) / (2 * math.pi)
            for step in range(len(cosines)):
                density = top * saved[tied, step]
                product[state, step] *= 1.0 if np.isnan(cosines[step]) else density

    @kernel
    def score_wrapped_cauchy(
        out: Floats, weights: Floats, saved: Floats, data: Floats, steps: slice, parameters: Floats
    ) -> None:
        """By x, log f has the slope 2 (cos(angle) - x) / bracket - 2 x / (1 - rho^2)."""
        cosines, sines = data[0, steps], data[1, steps]
        for state in range(len(weights)):
            x, y, tied = parameters[0, state], parameters[1, state], first_tied(parameters, state)
            by_top = 1 / (1 - x * x - y * y)
            by_x = by_y = 0.0
            for step in range(len(cosines)):
                weight, known = weights[state, step], not np.isnan(cosines[step])
                near = weight * saved[tied, step]
                inward = near + weight * by_top
                by_x += near * cosines[step] - inward * x if known else 0.0
                by_y += near * sines[step] - inward * y if known else 0.0
            out[0, state] += 2 * by_x
            out[1, state] += 2 * by_y

    return Compiled(multiply_wrapped_cauchy, score_wrapped_cauchy)


WRAPPED_CAUCHY = Family(
    name="wrapped_cauchy",
    title="wrapped Cauchy",
    uses=("turn",),
    support="circle",
    priors=angle_priors,
    kernel=Kernel(_build, saves=True, multiplies=True),
    data=lambda angles, scaling: cosines_and_sines(angles),
    link=_link,
    distribution=_distribution,
    report=_link,
    mean_cosine=lambda parameters: _link(parameters, Scaling(0, 1))[0],
)
