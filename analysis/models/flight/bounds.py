"""Saying when the flight model's posterior presses against a prior's bound."""

import numpy as np

from analysis.inference.posterior import Posterior
from analysis.models.flight.preset import Flight
from analysis.models.flight.states import (
    FLAPPING,
    GLIDING,
    GROUNDED,
    LEVEL,
    OROGRAPHIC,
    PERCHING,
    SLOW,
    THERMALS,
)

# A half-normal, the posterior of a parameter whose best value is its bound, has a ratio of 1.1.
_PRESSED_WITHIN_SDS = 1.2


def pressed_bounds(preset: Flight, posterior: Posterior, unsupported: list[str]) -> list[str]:
    """One note, or none, naming the parameters whose median is within 1.2 SDs of a bound.

    The `unsupported` states are passed over.
    """
    flying = [it for it in preset.states if it not in (*GROUNDED, GLIDING)]
    level = [it for it in flying if preset.modes and it in (FLAPPING, LEVEL)]
    bounded = [
        ("climb_m", THERMALS, "min_climb_m"),
        ("climb_sd_m", [it for it in flying if it not in level], "climb_sd_m"),
        ("step_scale_m", flying, "flight_scale_m"),
        ("step_scale_m", [PERCHING], "perched_scale_m"),
        ("step_scale_m", [SLOW], "slow_scale_m"),
        ("step_shape", flying, "flight_shape"),
        ("step_shape", GROUNDED, "perched_shape"),
        (
            "terrain_sd",
            [flying[0], PERCHING, OROGRAPHIC] if preset.has_terrain else [],
            "terrain_sd",
        ),
    ]
    pressed = []
    for parameter, states, prior in bounded:
        for state in (it for it in preset.states if it in states and it not in unsupported):
            draws = posterior.of(parameter)[:, preset.states.index(state)]
            for bound in np.atleast_1d(getattr(preset.priors, prior)):
                if abs(np.median(draws) - bound) < _PRESSED_WITHIN_SDS * draws.std():
                    pressed.append(f"{parameter} of {state} (at {bound:.3g}, set by {prior})")
    if not pressed:
        return []
    return [
        f"These press against their prior's bound: {'; '.join(pressed)}. The bound then decides "
        "their value, and the state may hold steps that it does not describe."
    ]
