"""Whether to offer flight modes first."""

import contextlib
from typing import NotRequired, TypedDict

from pydantic import JsonValue

from analysis.core.results import to_records
from analysis.models.flight.marks import birds_climb
from analysis.models.flight.scaling import scale_priors
from analysis.models.hidden_states.inputs.preparation import flight_steps
from analysis.models.hidden_states.planning import LONGEST_FLIGHT_STEP_S, intervals_in, rules_for
from analysis.models.hidden_states.spec import FlightSpec
from tracks import Dataset, InputError
from tracks.gps.steps.choices import kept_by

# A larger study is judged by this many of its fixes, in stretches from all over it.
_MOST_FIXES, _STRETCH = 200_000, 5000
_LEAST_OF_FIXES = 0.5


class Advice(TypedDict):
    suits_flight: bool
    flight_priors: NotRequired[list[dict[str, JsonValue]]]


def advise(dataset: Dataset, step_s: float | None = None) -> Advice:
    """Tracks suit the flight model if their fixes are close and show birds that climb.

    Its priors are given too, unless they would take long to find.
    """
    with contextlib.suppress(InputError):
        (spec := FlightSpec(step_s=step_s)).check(dataset.outline())
        if not dataset.table["altitude_m"].std() > 0:
            return {"suits_flight": False}
        rules = rules_for(dataset, spec, intervals := intervals_in(dataset))
        is_fine = rules.step_s <= LONGEST_FLIGHT_STEP_S
        if is_fine and kept_by(intervals, rules)["share_of_fixes"] >= _LEAST_OF_FIXES:
            every = -(-len(dataset.table) // _MOST_FIXES)
            sample = dataset.where(dataset.table.index.to_series() // _STRETCH % every == 0)
            steps = flight_steps(sample, rules)
            priors = scale_priors(steps, rules.step_s)
            advice: Advice = {
                "suits_flight": birds_climb(steps, rules.step_s, priors.altitude_error_m)
            }
            if every == 1:
                advice["flight_priors"] = to_records(priors.table())
            return advice
    return {"suits_flight": False}
