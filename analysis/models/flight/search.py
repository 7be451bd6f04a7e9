"""Finding which modes the birds show: all that might occur are fitted, and then thinned out."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats
from analysis.hmm.chain.switching import Switching
from analysis.hmm.estimation import modes
from analysis.hmm.estimation.model import chain_start
from analysis.hmm.estimation.modes import ROUGHLY, STARTS, LocalMode
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.setup import Setup
from analysis.models.flight.marks import NO_CLIMBING, birds_climb, lacking_marks
from analysis.models.flight.preset import EMISSIONS, Flight
from analysis.models.flight.states import (
    FLAPPING,
    GLIDING,
    GROUNDED,
    LEVEL,
    OROGRAPHIC,
    PERCHING,
    SLOW,
    SOARING,
    THERMALS,
)

_FIRST_STARTS, _FINALISTS = 16, 4
_PARAMETERS_OF_A_STATE = 4
# The AIC has 1. The BIC's cost would lose real modes, most of whose switches never happen. A
# thermal has a strict mark to show, and slow movement hardly any.
_COSTS, _USUAL_COST = dict.fromkeys(THERMALS, 0.5) | {SLOW: 1.5}, 1
_WEAK_GAIN = 30
_NOT_NEEDED = "the other modes describe the steps as well"
# Height that is held to within this share of a glide's loss takes wingbeats.
_STEADY = 0.5


class Found(NamedTuple):
    """`absent` has the reason for each mode that was tried and left out."""

    setup: Setup
    modes: list[LocalMode]
    absent: dict[str, str]


def _flight(setup: Setup) -> Flight:
    assert isinstance(setup.preset, Flight)
    return setup.preset


def _with_modes(setup: Setup, states: tuple[str, ...]) -> Setup:
    preset = _flight(setup).changed(modes=states)
    rows = [setup.preset.states.index(FLAPPING if it == LEVEL else it) for it in states]
    hints = None if setup.hints is None else setup.hints[rows]
    return replace(setup, preset=preset, switching=Switching(len(states)), hints=hints)


def _emissions(setup: Setup, mode: LocalMode) -> Floats:
    """Their coordinates are the same whichever modes are in use."""
    return mode.mode.point[: -len(chain_start(setup.switching.states))]


@dataclass(frozen=True)
class _Fit:
    """`full` has the same steps, and every mode."""

    full: Setup
    setup: Setup
    mode: LocalMode

    def gain_over(self, fewer: "_Fit", state: str) -> float:
        """In log-likelihood, from one more state, less a cost for each of its parameters."""
        counts = [it.setup.switching.states for it in (self, fewer)]
        more, less = (count * (count + _PARAMETERS_OF_A_STATE) for count in counts)
        cost = _COSTS.get(state, _USUAL_COST)
        return float(self.mode.log_likelihood - fewer.mode.log_likelihood - cost * (more - less))

    def lacking(self) -> dict[str, str]:
        preset, setup, probabilities = _flight(self.setup), self.setup, self.mode.probabilities
        if OROGRAPHIC in preset.states:
            # Terrain changes slowly, so any flight could be cut by it into high and low.
            blind = replace(setup, steps=setup.steps.assign(terrain=np.nan))
            probabilities = Likelihood(blind).probabilities(self.mode.parameters)
        weights = dict(zip(preset.states, probabilities, strict=True))
        error_m = preset.priors.altitude_error_m
        return lacking_marks(setup.steps, weights, setup.rules.step_s, error_m)

    def without(self, unwanted: set[str]) -> "_Fit":
        """A glide needs a thermal to start from, and a bird in the air needs some mode."""
        states = [it for it in self.setup.preset.states if it not in unwanted]
        if not set(THERMALS).intersection(states):
            states = [it for it in states if it != GLIDING]
        if set(states) <= set(GROUNDED):
            states.insert(states.index(PERCHING) + 1, FLAPPING)
        setup = _with_modes(self.full, tuple(states))
        start = np.append(_emissions(self.setup, self.mode), chain_start(len(states)))
        return _Fit(self.full, setup, modes.ascend(setup, [(start, 1)], ROUGHLY)[0])


def search(whole: Setup, rng: np.random.Generator) -> Found:
    """The setup has every mode that the data might show."""
    sample, absent = modes.sample_of(whole, rng), dict[str, str]()
    if not birds_climb(whole.steps, whole.rules.step_s, _flight(whole).priors.altitude_error_m):
        absent = dict.fromkeys(SOARING, NO_CLIMBING)
    first = _with_modes(sample, tuple(it for it in whole.preset.states if it not in absent))
    fit = _thinned(_Fit(sample, first, modes.rough_modes(first, _FIRST_STARTS, rng)[0]), absent)
    while True:
        fit, rough = _settled(fit, absent, rng)
        setup = _with_modes(whole, fit.setup.preset.states)
        found = modes.polished(setup, rough[:_FINALISTS])
        # A solution in which a mode lacks its mark is no rival.
        if marked := [it for it in found if not _Fit(whole, setup, it).lacking()]:
            lacking = _unsettled(fit, marked)
        else:
            lacking = _Fit(whole, setup, found[0]).lacking()
        if not lacking:
            break
        absent |= lacking
        fit = _thinned(fit.without(set(lacking)), absent)
    kept = setup.preset.states
    states = tuple(_level_name(setup, marked[0]) if it == FLAPPING else it for it in kept)
    reasons = {it: absent.get(it, NO_CLIMBING) for it in whole.preset.states if it not in kept}
    return Found(_with_modes(whole, states), marked, reasons)


def _settled(
    fit: _Fit, absent: dict[str, str], rng: np.random.Generator
) -> tuple[_Fit, list[LocalMode]]:
    """A fit whose modes are all needed at the best of many starts; and those starts' solutions."""
    while True:
        rough = modes.distinct([fit.mode, *modes.rough_modes(fit.setup, STARTS - 1, rng)])
        marked = [it for it in rough if not replace(fit, mode=it).lacking()] or [fit.mode]
        best = replace(fit, mode=marked[0])
        if best.mode.differs_from(fit.mode) <= modes.SAME_WITHIN:
            return best, marked
        if (fit := _thinned(best, absent)) is best:
            return best, marked


def _thinned(fit: _Fit, absent: dict[str, str]) -> _Fit:
    """Without the modes that lack their mark, or that do not earn their parameters."""
    while True:
        if lacking := fit.lacking():
            state = next(iter(lacking))
            absent[state], fit = lacking[state], fit.without({state})
            continue
        gains = _gains(fit)
        if min(gains.values(), default=np.inf) > 0:
            return fit
        state = min(gains, key=gains.__getitem__)
        absent[state], fit = _NOT_NEEDED, fit.without({state})


def _gains(fit: _Fit) -> dict[str, float]:
    """From each mode that could be left out."""
    states = fit.setup.preset.states
    fewer = {it: fit.without({it}) for it in states if it not in (PERCHING, GLIDING)}
    return {
        # Of equals, the mode that claims more goes.
        state: fit.gain_over(other, state) - (state == OROGRAPHIC)
        for state, other in fewer.items()
        if len(other.setup.preset.states) < len(states)
        and not (state == FLAPPING and OROGRAPHIC in other.lacking())
    }


def _unsettled(fit: _Fit, found: list[LocalMode]) -> dict[str, str]:
    """Where two solutions fit about as well, the weakest mode, if it is weak; and why it goes."""
    if not any(it.is_close_behind(found[0]) for it in found[1:]):
        return {}
    weak = {state: gain for state, gain in _gains(fit).items() if gain < _WEAK_GAIN}
    return {min(weak, key=weak.__getitem__): "the data would not settle it"} if weak else {}


def _level_name(setup: Setup, mode: LocalMode) -> str:
    """A soaring bird can also hold its height by climbing and sinking within a step."""
    states, table = setup.preset.states, setup.switching.table(mode.parameters)
    time = dict(zip(states, mode.probabilities.sum(axis=1), strict=True))
    flight = sum(own for state, own in time.items() if state not in GROUNDED)
    if sum(time.get(state, 0) for state in SOARING) <= flight / 2:
        return FLAPPING
    sink_m = -table[EMISSIONS["climb_m"], states.index(GLIDING)]
    spread_m = table[EMISSIONS["climb_sd_m"], states.index(FLAPPING)]
    return FLAPPING if spread_m < _STEADY * sink_m else LEVEL
