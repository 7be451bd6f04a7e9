"""Coordinates in which a posterior is near standard normal, learned from draws and gradients.

For a normal posterior with covariance S, the draws have covariance S and the gradients 1 / S. So
S is the geometric mean of the first and the inverse of the second, and is known exactly from very
few draws. For any other posterior, that mean brings its gradients closest to a normal's (Seyboldt
et al., "Preconditioning Hamiltonian Monte Carlo by minimizing Fisher divergence").
"""

from typing import NamedTuple, Self

import numpy as np
import scipy.linalg

from analysis.core.arrays import Floats, Integers, LogDensity

# As if so many more draws had agreed with the coordinates as they were.
_PRIOR_DRAWS = 2
_DRAWS_TO_A_COUPLED, _MOST_COUPLED = 2, 400


class Frame(NamedTuple):
    """A position is `centre` + `scales` y, once the symmetric `root` has mixed the `coupled` y.

    `strain` is the largest product of a y's SD and its gradient's. For a normal, that is 1.
    """

    centre: Floats
    scales: Floats
    coupled: Integers
    root: Floats
    strain: float = 1

    @classmethod
    def identity(cls, size: int) -> Self:
        return cls(np.zeros(size), np.ones(size), np.empty(0, int), np.empty((0, 0)))

    def position(self, y: Floats) -> Floats:
        return self.centre + self.scales * self._mixed(y.copy())

    def coordinates(self, position: Floats) -> Floats:
        y = (position - self.centre) / self.scales
        y[self.coupled] = np.linalg.solve(self.root, y[self.coupled])
        return y

    def of(self, log_density: LogDensity) -> LogDensity:
        def in_frame(y: Floats) -> tuple[float, Floats]:
            value, gradient = log_density(self.position(y))
            return value, self._mixed(self.scales * gradient)

        return in_frame

    def gradient_by_position(self, gradients: Floats) -> Floats:
        """From rows of gradients by y."""
        plain = gradients.copy()
        plain[:, self.coupled] = np.linalg.solve(self.root, gradients[:, self.coupled].T).T
        return plain / self.scales

    def _mixed(self, y: Floats) -> Floats:
        y[self.coupled] = self.root @ y[self.coupled]
        return y


def learn_frame(positions: Floats, gradients: Floats) -> Frame:
    """Both have shape (draws, coordinates).

    Few draws cannot settle many correlations. So only those coordinates are coupled whose gradients
    their own values explain least.
    """
    centre, pull = positions.mean(axis=0, dtype=float), gradients.mean(axis=0, dtype=float)
    offsets, slopes = positions - centre.astype(np.float32), gradients - pull.astype(np.float32)
    spread, steepness, agreement = (
        np.einsum("ij,ij->j", one, other, dtype=float) + _PRIOR_DRAWS
        for one, other in [(offsets, offsets), (slopes, slopes), (offsets, -slopes)]
    )
    scales = (spread / steepness) ** 0.25
    count = min(len(positions) // _DRAWS_TO_A_COUPLED, _MOST_COUPLED)
    coupled = np.sort(np.argsort(agreement / np.sqrt(spread * steepness))[:count])
    of_offsets, of_slopes = (
        it.T @ it + _PRIOR_DRAWS * np.eye(len(coupled))
        for it in (offsets[:, coupled] / scales[coupled], slopes[:, coupled] * scales[coupled])
    )
    root = _root_of_mean(of_offsets, of_slopes)
    inverse = np.linalg.inv(root)
    # By Stein's identity, a coordinate and its gradient have the covariance -1.
    products = (offsets[:, coupled] / scales[coupled] @ inverse) * (
        slopes[:, coupled] * scales[coupled] @ root
    )
    strains = np.diag(root @ of_slopes @ root) / np.abs(_PRIOR_DRAWS - products.sum(axis=0))
    # Where the mean gradient would vanish.
    onward = scales * pull
    onward[coupled] = root @ root @ onward[coupled]
    return Frame(centre + scales * onward, scales, coupled, root, float(strains.max()))


def _root_of_mean(of_offsets: Floats, of_slopes: Floats) -> Floats:
    """The symmetric root of the S for which S `of_slopes` S = `of_offsets`."""
    # With these vectors, V' of_slopes V = 1, and V' of_offsets^-1 V is diagonal.
    values, vectors = scipy.linalg.eigh(np.linalg.inv(of_offsets), of_slopes)
    variances, axes = np.linalg.eigh(vectors / np.sqrt(values) @ vectors.T)
    return np.asarray(axes * np.sqrt(variances) @ axes.T)
