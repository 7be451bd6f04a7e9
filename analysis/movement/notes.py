"""What a reader of a flight fit should know, besides whether it converged."""

import numpy as np

from analysis.movement.inference import FlightInference
from analysis.movement.parameters import PERCHING
from analysis.movement.preparation import Prepared
from analysis.movement.priors import FlightPriors
from analysis.movement.starts import STARTS
from tracks import Dataset
from tracks.errors import quoted

# A state is unsupported if the data could do with fewer of its steps than this.
_FEWEST_STEPS = 5
_CLOSE_LOG_DENSITY = 10
# A half-normal, the posterior of a parameter whose best value is its bound, has a ratio of 1.1.
_PRESSED_WITHIN_SDS = 1.2


def unsupported_states(inference: FlightInference) -> list[str]:
    counts = [np.bincount(path, minlength=len(inference.states)) for path in inference.paths]
    fewest = np.quantile(counts, 0.025, axis=0)
    return [state for state, n in zip(inference.states, fewest, strict=True) if n < _FEWEST_STEPS]


def write_notes(dataset: Dataset, prepared: Prepared, inference: FlightInference) -> list[str]:
    notes = _about_the_data(dataset, prepared)
    if unsupported := unsupported_states(inference):
        notes.append(
            f"The data give little or no support to {quoted(unsupported)}. Its share may be zero, "
            "and its own parameters mostly repeat the priors."
        )
    notes += _pressed_bounds(inference, prepared.priors, unsupported) + _rivals(inference)
    if "orographic" not in inference.states:
        notes.append("Without terrain, soaring along ridges is part of level flight.")
    return notes


def _about_the_data(dataset: Dataset, prepared: Prepared) -> list[str]:
    fixes, (rules, steps, _), notes = dataset.table, prepared, []
    if left_out := sorted(set(fixes["animal"].unique()) - set(steps["animal"].unique())):
        notes.append(
            f"{quoted(left_out, len(left_out))} had no long enough run of fixes at this step, and "
            "are left out. A longer step may keep them."
        )
    times = fixes.groupby(["animal", "track"])["time"]
    covered = len(steps) * rules.step_s / (times.max() - times.min()).sum().total_seconds()
    if covered < 0.9:
        notes.append(
            f"The steps cover {covered:.0%} of the time from each track's first fix to its last. "
            "Budgets say nothing about the rest, such as nights or the time between bursts."
        )
    if (filled := steps["step_m"].isna().mean()) > 0.005:
        notes.append(
            f"{filled:.0%} of the steps fall in short gaps. They count as missing, and their "
            "states are inferred from their neighbours."
        )
    if 0 < (unknown := steps["ground_m"].isna().sum()) < len(steps):
        notes.append(
            f"{unknown:,} steps lie off the elevation model, and so in no band of heights."
        )
    return notes


def _pressed_bounds(
    inference: FlightInference, priors: FlightPriors, unsupported: list[str]
) -> list[str]:
    flying = [0, 2, 4]
    bounded = [
        ("climb_m", [0, 2], "min_climb_m"),
        ("climb_sd_m", flying, "climb_sd_m"),
        ("step_scale_m", flying, "flight_scale_m"),
        ("step_scale_m", [PERCHING], "perched_scale_m"),
        ("step_shape", flying, "flight_shape"),
        ("step_shape", [PERCHING], "perched_shape"),
        ("terrain_sd", [0, 3, 4] if "orographic" in inference.states else [], "terrain_sd"),
    ]
    pressed = []
    for parameter, states, prior in bounded:
        for state in (each for each in states if inference.states[each] not in unsupported):
            draws = inference.posterior.of(parameter)[:, state]
            for bound in np.atleast_1d(getattr(priors, prior)):
                if abs(np.median(draws) - bound) < _PRESSED_WITHIN_SDS * draws.std():
                    pressed.append(
                        f"{parameter} of {inference.states[state]} (at {bound:.3g}, set by {prior})"
                    )
    if not pressed:
        return []
    return [
        f"These press against their prior's bound: {'; '.join(pressed)}. The bound then decides "
        "their value, and the state may hold steps that it does not describe, such as hops "
        "between perches."
    ]


def _rivals(inference: FlightInference) -> list[str]:
    best, *others = inference.peaks
    notes = [
        f"Another solution fits almost as well ({behind:.1f} lower in log density; reached by "
        f"{rival.starts} of {STARTS} starts, against {best.starts}). It gives "
        f"{rival.differs_from(best):.0%} of the steps to other states, which the intervals may "
        "not reflect."
        for rival in others
        if (behind := best.mode.log_density - rival.mode.log_density) < _CLOSE_LOG_DENSITY
    ]
    if others and not notes and best.starts < 0.75 * STARTS:
        notes.append(
            f"The starts disagree: {best.starts} of {STARTS} reached this solution. The next best "
            f"is clearly worse ({best.mode.log_density - others[0].mode.log_density:.0f} lower in "
            "log density)."
        )
    return notes
