"""Saying when the flight model's posterior presses against a prior's bound."""

import numpy as np

from analysis.inference.posterior import Posterior
from analysis.models.flight.preset import PERCHING, Flight

# A half-normal, the posterior of a parameter whose best value is its bound, has a ratio of 1.1.
_PRESSED_WITHIN_SDS = 1.2


def pressed_bounds(preset: Flight, posterior: Posterior, unsupported: list[str]) -> list[str]:
    """One note, or none, naming the parameters whose median is within 1.2 SDs of a bound.

    The `unsupported` states are passed over.
    """
    flying = [0, 2, 4]
    bounded = [
        ("climb_m", [0, 2], "min_climb_m"),
        ("climb_sd_m", flying, "climb_sd_m"),
        ("step_scale_m", flying, "flight_scale_m"),
        ("step_scale_m", [PERCHING], "perched_scale_m"),
        ("step_shape", flying, "flight_shape"),
        ("step_shape", [PERCHING], "perched_shape"),
        ("terrain_sd", [0, 3, 4] if preset.has_terrain else [], "terrain_sd"),
    ]
    pressed = []
    for parameter, states, prior in bounded:
        for state in (each for each in states if preset.states[each] not in unsupported):
            draws = posterior.of(parameter)[:, state]
            for bound in np.atleast_1d(getattr(preset.priors, prior)):
                if abs(np.median(draws) - bound) < _PRESSED_WITHIN_SDS * draws.std():
                    pressed.append(
                        f"{parameter} of {preset.states[state]} (at {bound:.3g}, set by {prior})"
                    )
    if not pressed:
        return []
    return [
        f"These press against their prior's bound: {'; '.join(pressed)}. The bound then decides "
        "their value, and the state may hold steps that it does not describe, such as hops "
        "between perches."
    ]
