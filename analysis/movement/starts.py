"""Finding the best of the posterior's many modes."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.arrays import Floats
from analysis.engine.backend import CompiledModel
from analysis.engine.modes import Mode, climb
from analysis.engine.sampling import cores
from analysis.movement.likelihood import FlightLikelihood
from analysis.movement.model import draw_start

STARTS = 40
_SAMPLE_STEPS = 8000
_SAMPLE_PIECE_STEPS = 200
_FINALISTS = 4
_THREADS_FROM_STEPS = 6000
# Modes are the same if they give this share of the steps, or less, to different states.
_SAME_WITHIN = 0.05


class Peak(NamedTuple):
    mode: Mode
    probabilities: Floats
    starts: int

    def differs_from(self, other: "Peak") -> float:
        return float(np.abs(self.probabilities - other.probabilities).sum(axis=0).mean() / 2)


def find_peaks(
    model: CompiledModel, steps: pd.DataFrame, altitude_error_m: float, rng: np.random.Generator
) -> list[Peak]:
    """Distinct modes, best first: many starts on a sample, then the best few on all the steps."""
    has_terrain = bool(steps["terrain"].notna().any())
    starts = [(draw_start(rng, has_terrain), 1) for _ in range(STARTS)]
    rough = _explore(model, _sample(steps, rng), altitude_error_m, starts, 1e-7)
    finalists = [(peak.mode.point, peak.starts) for peak in rough[:_FINALISTS]]
    return _explore(model, steps, altitude_error_m, finalists, 1e-10)


def _sample(steps: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    if len(steps) <= _SAMPLE_STEPS:
        return steps
    position = steps.groupby("segment").cumcount()
    piece = (position % _SAMPLE_PIECE_STEPS == 0).cumsum() - 1
    sizes = piece.value_counts().sort_index().iloc[rng.permutation(piece.max() + 1)]
    chosen = sizes.index[sizes.cumsum() <= _SAMPLE_STEPS]
    return steps.assign(segment=piece)[piece.isin(chosen)]


def _explore(
    model: CompiledModel,
    steps: pd.DataFrame,
    altitude_error_m: float,
    starts: list[tuple[Floats, int]],
    tolerance: float,
) -> list[Peak]:
    def ascend(start: tuple[Floats, int]) -> Peak | None:
        likelihood = FlightLikelihood(steps, altitude_error_m)
        log_density = model.log_density(likelihood)
        mode = climb(log_density, start[0], len(steps), tolerance)
        if not np.isfinite(log_density(mode.point)[0]):
            return None
        return Peak(mode, likelihood.probabilities(model.parameters(mode.point)), start[1])

    with ThreadPoolExecutor(cores() if len(steps) > _THREADS_FROM_STEPS else 1) as pool:
        found = [peak for peak in pool.map(ascend, starts) if peak]
    distinct: list[Peak] = []
    for peak in sorted(found, key=lambda peak: -peak.mode.log_density):
        for rank, better in enumerate(distinct):
            if peak.differs_from(better) <= _SAME_WITHIN:
                distinct[rank] = better._replace(starts=better.starts + peak.starts)
                break
        else:
            distinct.append(peak)
    return distinct
