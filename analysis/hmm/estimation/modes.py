"""Finding the best of the posterior's many modes, and the scales around it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy.optimize

from analysis.core.arrays import Floats, LogDensity
from analysis.core.cores import in_threads
from analysis.core.progress import COMPILING, STARTING, Report
from analysis.hmm.chain.dwell import ages_for
from analysis.hmm.estimation.evidence import weigh_evidence
from analysis.hmm.estimation.model import compile_model, draw_start
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.setup import Setup
from analysis.hmm.streams import Streams
from analysis.inference.compiled import CompiledModel
from analysis.inference.modes import Mode, covariance_root, maximise
from tracks import InputError

STARTS = 40
_SAMPLE_STEPS = 8000
_SAMPLE_PIECE_STEPS = 200
_FINALISTS = 4
# The gain for each step at which an ascent stops.
ROUGHLY, EXACTLY = 1e-7, 1e-10
_THREADS_FROM_STEPS = 6000
# Modes are the same if they give this share of the steps, or less, to different states.
SAME_WITHIN = 0.05
# A mode that is less than this far behind the best is a rival to it.
_CLOSE_LOG_DENSITY = 10


class LocalMode(NamedTuple):
    """`probabilities` has shape (states, steps). So many `starts` led here."""

    mode: Mode
    probabilities: Floats
    starts: int
    parameters: Floats
    log_likelihood: float

    def differs_from(self, other: "LocalMode") -> float:
        return float(np.abs(self.probabilities - other.probabilities).sum(axis=0).mean() / 2)

    def is_close_behind(self, best: "LocalMode") -> bool:
        return best.mode.log_density - self.mode.log_density < _CLOSE_LOG_DENSITY

    def matched_to(self, other: "LocalMode") -> "LocalMode":
        """With its probabilities in the order of states that agrees most with the other's."""
        overlap = other.probabilities @ self.probabilities.T
        order = scipy.optimize.linear_sum_assignment(overlap, maximize=True)[1]
        return self._replace(probabilities=self.probabilities[order])


@dataclass(frozen=True)
class LaplaceApproximation:
    """The normal approximation at the best of the `modes`.

    At a standard normal position z, the unconstrained point is `centre` + `root` z.
    """

    setup: Setup
    model: CompiledModel
    centre: Floats
    root: Floats
    modes: list[LocalMode]

    def parameters(self, position: Floats) -> Floats:
        return self.model.parameters(self.centre + self.root @ position)

    def log_density(self, likelihood: Likelihood) -> LogDensity:
        unconstrained = self.model.log_density(likelihood)

        def whitened(position: Floats) -> tuple[float, Floats]:
            value, gradient = unconstrained(self.centre + self.root @ position)
            return value, gradient @ self.root

        return whitened

    def nearest_mode(self, streams: Streams) -> Floats:
        """The position of that for other data."""
        log_density = self.log_density(Likelihood(self.setup, streams))
        return maximise(log_density, 0 * self.centre, 1, 1e-8).point

    def refit(self, streams: Streams) -> Floats:
        """The parameters at the nearest mode for other data."""
        return self.parameters(self.nearest_mode(streams))


def approximate_posterior(
    setup: Setup,
    dwell: bool,
    rng: np.random.Generator,
    report: Report,
    modes: list[LocalMode] | None = None,
) -> LaplaceApproximation:
    """Modes are sought with no extras, which then start from the best. Its `modes` may be known."""
    plain = setup.without_extras()
    if not modes:
        warm_up(plain, report)
        modes = find_modes(plain, rng)
    model, centre, parameters = compile_model(plain), modes[0].mode.point, modes[0].parameters
    if dwell or setup.switching.regression:
        stays = 1 / (1 - plain.switching.transition(parameters).diagonal())
        setup = replace(
            setup, switching=replace(setup.switching, ages=ages_for(stays) if dwell else ())
        )
        report(COMPILING)
        model = compile_model(setup, weigh_evidence(setup, parameters))
        report(STARTING)
        start = np.append(centre, np.zeros(model.size - len(centre)))
        centre = maximise(
            model.log_density(Likelihood(setup)), start, len(setup.steps), EXACTLY
        ).point
    return LaplaceApproximation(
        setup, model, centre, covariance_root(model.log_density(Likelihood(setup)), centre), modes
    )


def warm_up(setup: Setup, report: Report) -> None:
    """Compile what a search for modes needs, under a stage of its own."""
    report(COMPILING)
    model = compile_model(setup)
    Likelihood(setup)(model.parameters(np.zeros(model.size)))
    report(STARTING)


def find_modes(setup: Setup, rng: np.random.Generator) -> list[LocalMode]:
    """Distinct modes, best first: many starts on a sample, then the best few on all the steps."""
    return polished(setup, rough_modes(sample_of(setup, rng), STARTS, rng)[:_FINALISTS])


def sample_of(setup: Setup, rng: np.random.Generator) -> Setup:
    """With stretches from all over a large study, and nothing that drives the switching."""
    setup = setup.without_extras()
    if len(setup.steps) <= _SAMPLE_STEPS:
        return setup
    pieces = setup.pieces(_SAMPLE_PIECE_STEPS)
    order = rng.permutation(pieces.max() + 1)
    kept = np.isin(pieces, order[np.bincount(pieces)[order].cumsum() <= _SAMPLE_STEPS])
    steps = setup.steps.assign(segment=pieces)[kept].reset_index(drop=True)
    return replace(setup, steps=steps, hints=None if setup.hints is None else setup.hints[:, kept])


def rough_modes(setup: Setup, starts: int, rng: np.random.Generator) -> list[LocalMode]:
    """The distinct ones that random starts lead to, best first."""
    return ascend(setup, [(draw_start(setup, rng), 1) for _ in range(starts)], ROUGHLY)


def polished(setup: Setup, modes: list[LocalMode]) -> list[LocalMode]:
    """From those of a sample, or rough ones, to the setup's own."""
    return ascend(setup, [(it.mode.point, it.starts) for it in modes], EXACTLY)


def ascend(setup: Setup, starts: list[tuple[Floats, int]], tolerance: float) -> list[LocalMode]:
    """The distinct modes above some points, best first. Each point stands for so many starts."""
    model, streams = compile_model(setup), setup.streams

    def from_start(start: tuple[Floats, int]) -> LocalMode | None:
        likelihood = Likelihood(setup, streams)
        log_density = model.log_density(likelihood)
        mode = maximise(log_density, start[0], len(streams.profiles), tolerance)
        with np.errstate(all="ignore"):
            if not np.isfinite(log_density(mode.point)[0]):
                return None
        parameters = model.parameters(mode.point)
        fit = mode.log_density - model.log_prior(mode.point)[0]
        return LocalMode(mode, likelihood.probabilities(parameters), start[1], parameters, fit)

    ascents = (in_threads if len(streams.profiles) > _THREADS_FROM_STEPS else map)(
        from_start, starts
    )
    if not (found := [local for local in ascents if local]):
        raise InputError(
            "No start suits these data. Check them for wild values, or use fewer states."
        )
    return distinct(found)


def distinct(modes: list[LocalMode]) -> list[LocalMode]:
    """Best first, each with the starts of all that are the same as it."""
    kept: list[LocalMode] = []
    for local in sorted(modes, key=lambda local: -local.mode.log_density):
        for rank, better in enumerate(kept):
            if local.differs_from(better) <= SAME_WITHIN:
                kept[rank] = better._replace(starts=better.starts + local.starts)
                break
        else:
            kept.append(local)
    return kept
