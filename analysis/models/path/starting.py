"""Where the chains start, and coordinates in which the posterior is about standard normal.

A point has a few parameters, and then an activity for each spell.
"""

from dataclasses import dataclass

import numpy as np
import scipy.linalg

from analysis.core.arrays import Flags, Floats, Integers, LogDensity
from analysis.inference.compiled import CompiledModel
from analysis.inference.kernels import kernel
from analysis.inference.modes import covariance_root, maximise
from analysis.inference.quarter_turns import QuarterTurns
from analysis.models.path.likelihood import Likelihood
from analysis.models.path.model import activity_precision, crude_speed

_ROUNDS, _GUESSES, _SWEEPS, _TOLERANCE = 4, 2, 3, 1e-6
_WILD_SDS = 6
_PILOTS, _PILOT_STEPS, _PILOT_ACCEPT = 2, 20, 0.7
# Spells this far apart hardly inform each other, so one nudge finds the curvature of all.
_COMB, _NUDGE = 4, 1e-3
# A spell may come to be better informed than it is at the start, as the weights change.
_MARGIN, _LEAST_INFORMATION = 1.3, 0.5


@dataclass(frozen=True)
class Whitening:
    """
    Attributes
    ----------
    root, levels
        What the first coordinates add to the few parameters, and to all of an animal's activities.
    bands
        The Cholesky factor of the activities' precision.
    """

    centre: Floats
    root: Floats
    levels: Floats
    owners: Integers
    bands: Floats

    def point(self, position: Floats) -> Floats:
        few, many = position[: len(self.root)], position[len(self.root) :]
        activities = _solve_upper(self.bands, many) + (self.levels @ few)[self.owners]
        return np.asarray(self.centre + np.concatenate([self.root @ few, activities]))

    def position(self, point: Floats) -> Floats:
        few, many = np.split(point - self.centre, [len(self.root)])
        few = np.asarray(np.linalg.solve(self.root, few), float)
        many = many - (self.levels @ few)[self.owners]
        return np.append(few, self.bands[1] * many + np.append((self.bands[0] * many)[1:], 0))

    def of(self, log_density: LogDensity) -> LogDensity:
        def whitened(position: Floats) -> tuple[float, Floats]:
            value, slopes = log_density(self.point(position))
            few, many = slopes[: len(self.root)], slopes[len(self.root) :]
            few = few @ self.root + np.bincount(self.owners, many) @ self.levels
            return value, np.concatenate([few, _solve_lower(self.bands, many)])

        return whitened


def find_start(model: CompiledModel, likelihood: Likelihood, rng: np.random.Generator) -> Whitening:
    """Leaves the likelihood with weights that suit it, and with any wild fixes set aside.

    The mode lies far from any draw, where the activities explain every error away. So each animal
    first gets one activity, and short runs of one chain lead on from there.
    """
    walks, log_density = likelihood.walks, model.log_density(likelihood)
    point = np.zeros(model.size)
    point[-len(walks.spell_animals) :] = np.log(crude_speed(walks))
    for _ in range(_ROUNDS):
        point = _Levels(log_density, point, walks.spell_animals).best()
        likelihood.set_aside(likelihood.wild | _newly_wild(likelihood, model.parameters(point)))
        for _ in range(_GUESSES):
            likelihood.guess_weights(model.parameters(point))
        for _ in range(_SWEEPS):
            likelihood.draw_weights(model.parameters(point), rng)
    points = [point]
    for _ in range(_PILOTS):
        whitening = _whitening_among(model, likelihood, points)
        sampler = QuarterTurns(whitening.of(log_density), _PILOT_ACCEPT, rng, alternates=True)
        position, points = whitening.position(points[-1]), []
        for _ in range(_PILOT_STEPS):
            position = sampler.step(position)[0]
            points.append(whitening.point(position))
            likelihood.draw_weights(model.parameters(points[-1]), rng)
        points = points[_PILOT_STEPS // 2 + 1 :: 2]
    return _whitening_among(model, likelihood, points)


def _newly_wild(likelihood: Likelihood, vector: Floats) -> Flags:
    """GPS fixes at the tip of a spike, far beyond where the animal's usual movement could lead."""
    # Argos fixes between them are too rough to show a spike's foot.
    walks, kept = (
        likelihood.walks,
        np.flatnonzero(~likelihood.wild & likelihood.walks.errors.is_gps),
    )
    squares, places = likelihood.squared_strays(vector)[kept], walks.plane.places[kept]
    out_m, back_m, direct_m = (
        np.hypot(*(np.roll(places, first, axis=0) - np.roll(places, second, axis=0)).T)
        for first, second in [(1, 0), (0, -1), (1, -1)]
    )
    is_inner = np.roll(walks.walk[kept], 1) == np.roll(walks.walk[kept], -1)
    is_tip = is_inner & (direct_m < np.minimum(out_m, back_m) / 2)
    is_worst = (squares >= np.roll(squares, 1)) & (squares > np.roll(squares, -1))
    wild = np.zeros_like(likelihood.wild)
    wild[kept] = is_tip & is_worst & (squares > _WILD_SDS**2)
    return wild


class _Levels:
    """A log density of the few parameters, and of a shift in all of each animal's activities."""

    def __init__(self, log_density: LogDensity, point: Floats, owners: Integers) -> None:
        self._log_density, self._owners, self.few = log_density, owners, len(point) - len(owners)
        self._activities = point[self.few :]
        self.start = np.append(point[: self.few], np.zeros(owners[-1] + 1))

    def _point(self, values: Floats) -> Floats:
        return np.append(values[: self.few], self._activities + values[self.few :][self._owners])

    def __call__(self, values: Floats) -> tuple[float, Floats]:
        value, slopes = self._log_density(self._point(values))
        return value, np.append(slopes[: self.few], np.bincount(self._owners, slopes[self.few :]))

    def best(self) -> Floats:
        return self._point(maximise(self, self.start, len(self._owners), _TOLERANCE).point)


def _whitening_among(
    model: CompiledModel, likelihood: Likelihood, points: list[Floats]
) -> Whitening:
    walks, log_density = likelihood.walks, model.log_density(likelihood)
    best = _Levels(log_density, points[-1], walks.spell_animals).best()
    levels = _Levels(log_density, best, walks.spell_animals)
    few, joint = levels.few, covariance_root(levels, levels.start)
    covariance = joint @ joint
    values, vectors = np.linalg.eigh(covariance[:few, :few])
    precision = activity_precision(walks.spell_memories)
    information = np.mean([_curvatures(log_density, it, few) for it in points], axis=0)
    information -= precision[1]
    precision[1] += _MARGIN * np.maximum(information, _LEAST_INFORMATION)
    activities = np.mean(points, axis=0)[few:] + (best - points[-1])[few:]
    return Whitening(
        centre=np.append(best[:few], activities),
        root=vectors * np.sqrt(values) @ vectors.T,
        levels=covariance[few:, :few] @ (vectors / np.sqrt(values) @ vectors.T),
        owners=walks.spell_animals,
        bands=np.ascontiguousarray(scipy.linalg.cholesky_banded(precision)),
    )


def _curvatures(log_density: LogDensity, point: Floats, few: int) -> Floats:
    """In each activity."""
    slopes, curvatures = log_density(point)[1], np.empty_like(point)
    for tooth in (slice(few + first, None, _COMB) for first in range(_COMB)):
        nudged = point.copy()
        nudged[tooth] += _NUDGE
        curvatures[tooth] = (slopes - log_density(nudged)[1])[tooth] / _NUDGE
    return curvatures[few:]


@kernel
def _solve_upper(bands: Floats, values: Floats) -> Floats:
    solved, carried = np.empty_like(values), 0.0
    for at in range(len(values) - 1, -1, -1):
        solved[at] = (values[at] - carried) * (1 / bands[1, at])
        carried = bands[0, at] * solved[at]
    return solved


@kernel
def _solve_lower(bands: Floats, values: Floats) -> Floats:
    solved, last = np.empty_like(values), 0.0
    for at in range(len(values)):
        solved[at] = last = (values[at] - bands[0, at] * last) * (1 / bands[1, at])
    return solved
