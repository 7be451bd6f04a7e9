"""Finding the best of the posterior's many modes, and the scales around it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats, LogDensity
from analysis.core.progress import COMPILING, STARTING, Report
from analysis.hmm.dwell import ages_for
from analysis.hmm.evidence import weigh_evidence
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.model import compile_model, draw_start
from analysis.hmm.setup import Setup
from analysis.hmm.streams import Streams, select
from analysis.hmm.switching import Switching
from analysis.inference.backend import CompiledModel
from analysis.inference.modes import Mode, climb, covariance_root
from analysis.inference.sampling import cores
from tracks import InputError

STARTS = 40
_SAMPLE_STEPS = 8000
_SAMPLE_PIECE_STEPS = 200
_FINALISTS = 4
_THREADS_FROM_STEPS = 6000
# Modes are the same if they give this share of the steps, or less, to different states.
SAME_WITHIN = 0.05


class Peak(NamedTuple):
    mode: Mode
    probabilities: Floats
    starts: int

    def differs_from(self, other: "Peak") -> float:
        return float(np.abs(self.probabilities - other.probabilities).sum(axis=0).mean() / 2)


@dataclass(frozen=True)
class Summit:
    """The best mode. At a position z, the unconstrained point is `centre` + `root` z."""

    setup: Setup
    model: CompiledModel
    centre: Floats
    root: Floats
    peaks: list[Peak]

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
        return self.parameters(climb(log_density, 0 * self.centre, 1, 1e-8).point)


def find_summit(
    setup: Setup,
    dwell: bool,
    rng: np.random.Generator,
    report: Report,
    peaks: list[Peak] | None = None,
) -> Summit:
    """Modes are sought with no extras, which then start from the best. Its `peaks` may be known."""
    plain = replace(setup, switching=Switching(setup.switching.states), profiles=None)
    report(COMPILING)
    model = compile_model(plain)
    Likelihood(plain)(model.parameters(np.zeros(model.size)))  # Its kernels compile on this call.
    report(STARTING)
    peaks = peaks or _find_peaks(model, plain, rng)
    centre = peaks[0].mode.point
    if dwell or setup.switching.drivers:
        parameters = model.parameters(centre)
        stays = 1 / (1 - plain.switching.transition(parameters).diagonal())
        setup = replace(
            setup, switching=replace(setup.switching, ages=ages_for(stays) if dwell else ())
        )
        report(COMPILING)
        model = compile_model(setup, weigh_evidence(setup, parameters))
        report(STARTING)
        start = np.append(centre, np.zeros(model.size - len(centre)))
        centre = climb(model.log_density(Likelihood(setup)), start, len(setup.steps), 1e-10).point
    return Summit(
        setup, model, centre, covariance_root(model.log_density(Likelihood(setup)), centre), peaks
    )


def _find_peaks(model: CompiledModel, setup: Setup, rng: np.random.Generator) -> list[Peak]:
    """Distinct modes, best first: many starts on a sample, then the best few on all the steps."""
    starts = [(draw_start(setup, rng), 1) for _ in range(STARTS)]
    rough = _explore(model, setup, _sample(setup, rng), starts, 1e-7)
    finalists = [(peak.mode.point, peak.starts) for peak in rough[:_FINALISTS]]
    if peaks := _explore(model, setup, setup.streams, finalists, 1e-10):
        return peaks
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
) -> list[Peak]:
    def ascend(start: tuple[Floats, int]) -> Peak | None:
        likelihood = Likelihood(setup, streams)
        log_density = model.log_density(likelihood)
        mode = climb(log_density, start[0], len(streams.profiles), tolerance)
        with np.errstate(all="ignore"):
            if not np.isfinite(log_density(mode.point)[0]):
                return None
        return Peak(mode, likelihood.probabilities(model.parameters(mode.point)), start[1])

    with ThreadPoolExecutor(cores() if len(streams.profiles) > _THREADS_FROM_STEPS else 1) as pool:
        found = [peak for peak in pool.map(ascend, starts) if peak]
    distinct: list[Peak] = []
    for peak in sorted(found, key=lambda peak: -peak.mode.log_density):
        for rank, better in enumerate(distinct):
            if peak.differs_from(better) <= SAME_WITHIN:
                distinct[rank] = better._replace(starts=better.starts + peak.starts)
                break
        else:
            distinct.append(peak)
    return distinct
