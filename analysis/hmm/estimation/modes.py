"""Finding the best of the posterior's many modes, and the scales around it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats, LogDensity
from analysis.core.progress import COMPILING, STARTING, Report
from analysis.hmm.chain.dwell import ages_for
from analysis.hmm.chain.switching import Switching
from analysis.hmm.estimation.evidence import weigh_evidence
from analysis.hmm.estimation.model import compile_model, draw_start
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.setup import Setup
from analysis.hmm.streams import Streams, select
from analysis.inference.backend import CompiledModel
from analysis.inference.modes import Mode, covariance_root, maximise
from analysis.inference.sampling import cores
from tracks import InputError

STARTS = 40
_SAMPLE_STEPS = 8000
_SAMPLE_PIECE_STEPS = 200
_FINALISTS = 4
_THREADS_FROM_STEPS = 6000
# Modes are the same if they give this share of the steps, or less, to different states.
SAME_WITHIN = 0.05


class LocalMode(NamedTuple):
    mode: Mode
    probabilities: Floats
    starts: int

    def differs_from(self, other: "LocalMode") -> float:
        return float(np.abs(self.probabilities - other.probabilities).sum(axis=0).mean() / 2)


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

    def refit(self, streams: Streams) -> Floats:
        """The parameters at the nearest mode for other data."""
        log_density = self.log_density(Likelihood(self.setup, streams))
        return self.parameters(maximise(log_density, 0 * self.centre, 1, 1e-8).point)


def approximate_posterior(
    setup: Setup,
    dwell: bool,
    rng: np.random.Generator,
    report: Report,
    modes: list[LocalMode] | None = None,
) -> LaplaceApproximation:
    """Modes are sought with no extras, which then start from the best. Its `modes` may be known."""
    plain = replace(setup, switching=Switching(setup.switching.states), profiles=None)
    report(COMPILING)
    model = compile_model(plain)
    Likelihood(plain)(model.parameters(np.zeros(model.size)))  # Its kernels compile on this call.
    report(STARTING)
    modes = modes or _find_modes(model, plain, rng)
    centre = modes[0].mode.point
    if dwell or setup.switching.regression:
        parameters = model.parameters(centre)
        stays = 1 / (1 - plain.switching.transition(parameters).diagonal())
        setup = replace(
            setup, switching=replace(setup.switching, ages=ages_for(stays) if dwell else ())
        )
        report(COMPILING)
        model = compile_model(setup, weigh_evidence(setup, parameters))
        report(STARTING)
        start = np.append(centre, np.zeros(model.size - len(centre)))
        centre = maximise(
            model.log_density(Likelihood(setup)), start, len(setup.steps), 1e-10
        ).point
    return LaplaceApproximation(
        setup, model, centre, covariance_root(model.log_density(Likelihood(setup)), centre), modes
    )


def _find_modes(model: CompiledModel, setup: Setup, rng: np.random.Generator) -> list[LocalMode]:
    """Distinct modes, best first: many starts on a sample, then the best few on all the steps."""
    starts = [(draw_start(setup, rng), 1) for _ in range(STARTS)]
    rough = _explore(model, setup, _sample(setup, rng), starts, 1e-7)
    finalists = [(local.mode.point, local.starts) for local in rough[:_FINALISTS]]
    if modes := _explore(model, setup, setup.streams, finalists, 1e-10):
        return modes
    raise InputError("No start suits these data. Check them for wild values, or use fewer states.")


def _sample(setup: Setup, rng: np.random.Generator) -> Streams:
    if len(setup.steps) <= _SAMPLE_STEPS:
        return setup.streams
    pieces = setup.pieces(_SAMPLE_PIECE_STEPS)
    order = rng.permutation(pieces.max() + 1)
    chosen = order[np.bincount(pieces)[order].cumsum() <= _SAMPLE_STEPS]
    return select(setup.streams, np.where(np.isin(pieces, chosen), pieces, -1))


def _explore(
    model: CompiledModel,
    setup: Setup,
    streams: Streams,
    starts: list[tuple[Floats, int]],
    tolerance: float,
) -> list[LocalMode]:
    def ascend(start: tuple[Floats, int]) -> LocalMode | None:
        likelihood = Likelihood(setup, streams)
        log_density = model.log_density(likelihood)
        mode = maximise(log_density, start[0], len(streams.profiles), tolerance)
        with np.errstate(all="ignore"):
            if not np.isfinite(log_density(mode.point)[0]):
                return None
        return LocalMode(mode, likelihood.probabilities(model.parameters(mode.point)), start[1])

    with ThreadPoolExecutor(cores() if len(streams.profiles) > _THREADS_FROM_STEPS else 1) as pool:
        found = [local for local in pool.map(ascend, starts) if local]
    distinct: list[LocalMode] = []
    for local in sorted(found, key=lambda local: -local.mode.log_density):
        for rank, better in enumerate(distinct):
            if local.differs_from(better) <= SAME_WITHIN:
                distinct[rank] = better._replace(starts=better.starts + local.starts)
                break
        else:
            distinct.append(local)
    return distinct
