"""The trials of tags, heights and states' means, with the targets of their figures."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from benchmarks.trials.birds import FLAPPER, SOARER, Birds, flaps, soars
from benchmarks.trials.paths import Gait, Tracked
from benchmarks.trials.strides import Strides
from benchmarks.trials.tags import Changing, SlowsAtRest, StartsOffSchedule, Tagged
from benchmarks.trials.track_scoring import BAND_M


class Target(NamedTuple):
    """For the figure of every study or, if it is a `rate`, for its mean over the studies."""

    least: float
    most: float
    rate: bool = False


@dataclass(frozen=True)
class TrackTrial:
    """`spec` is all that the user sets. A figure with no target is only reported."""

    name: str
    title: str
    process: Tagged | Strides | Birds
    spec: Mapping[str, object]
    targets: Mapping[str, Target | None]

    def simulate(self, seed: int) -> Tracked:
        return self.process.simulate(np.random.default_rng([zlib.crc32(self.name.encode()), seed]))


def _within(most: float, figure: str, names: str) -> dict[str, Target]:
    return {figure.format(name): Target(-most, most) for name in names.split()}


_ALWAYS, _MOSTLY, HELD = Target(1, 1, True), Target(0.9, 1, True), Target(0.91, 0.99, True)
_NONE = Target(0, 0)
_MOVEMENT = {"model": "movement"}
_FLIGHT = {"model": "flight", "height_band": "{}-{}".format(*BAND_M)}
_BY_SEX = _MOVEMENT | {"mean": ["step ~ sex"]}
_COUNT = {"Converged": _MOSTLY, "The true number of states": _MOSTLY}
_HEIGHTS = {
    "Time in the band, error": Target(-10, 10),
    "Its interval holds": HELD,
    "Heights under the ground": _NONE,
    "Perched steps at rotor height": _NONE,
    "Perching's part of the band (%)": Target(0, 1),
}
_STRIDES = Strides(
    (Gait("slow", 20, 2, 0.3), Gait("fast", 200, 4, 4)),
    chances=((0.9, 0.1), (0.1, 0.9)),
    ratios=(1, 1),
    sd=0.3,
    carry_over=0.6,
    animals=10,
    steps=200,
)

_ALL = [
    TrackTrial(
        "slows_at_rest",
        "A tag that slows from 1 to 15 min at rest",
        Tagged(
            (Gait("rest", 0.3, 1, 0), Gait("foraging", 80, 2.5, 1), Gait("travel", 500, 6, 8)),
            chances=((0.992, 0.004, 0.004), (0.018, 0.964, 0.018), (0.018, 0.018, 0.964)),
            tag=SlowsAtRest(resting_steps=15),
            animals=4,
            steps=1440,
            step_s=60,
            error_m=2,
        ),
        _MOVEMENT,
        {
            **_COUNT,
            "A state is called staying put": _ALWAYS,
            **_within(3, "Share of {}, error", "rest foraging travel"),
            "Budgets held": HELD,
            **_within(10, "Step of {}, error", "foraging travel"),
        },
    ),
    TrackTrial(
        "off_the_hour",
        "Hourly, with the first fix off the hour",
        Tagged(
            (Gait("foraging", 100, 4, 1, np.pi), Gait("travel", 500, 2.7, 8, -0.3)),
            chances=((0.85, 0.15), (0.12, 0.88)),
            tag=StartsOffSchedule(),
            animals=3,
            steps=400,
            step_s=3600,
            error_m=3,
        ),
        _MOVEMENT,
        {
            **_COUNT,
            **_within(10, "Step of {}, error", "foraging travel"),
            **_within(0.25, "Turn of {}, error (rad)", "foraging travel"),
        },
    ),
    TrackTrial(
        "changing_schedule",
        "Schedules that change between 10, 30 and 60 min",
        Tagged(
            (Gait("rest", 1, 1, 0), Gait("foraging", 80, 2.5, 1), Gait("travel", 500, 6, 8)),
            chances=((0.96, 0.03, 0.01), (0.03, 0.94, 0.03), (0.02, 0.05, 0.93)),
            tag=Changing(
                ((600, 600, 3600), (3600, 600, 1800), (1800, 3600, 600), (600, 1800, 600), (600,)),
                jitter_s=40,
                missed=0.05,
                outages=2,
            ),
            animals=5,
            steps=864,
            step_s=600,
            error_m=5,
        ),
        _MOVEMENT,
        {
            **_COUNT,
            "Step (s)": None,
            "Every fix has a state or a reason": _ALWAYS,
            "Fixes with a state (%)": Target(95, 100),
            **_within(3, "Share of {}, error", "rest foraging travel"),
            **_within(5, "Share of {} on the slowest schedule, error", "rest foraging travel"),
            "Budgets held": HELD,
            **_within(10, "Step of {}, error", "foraging travel"),
        },
    ),
    TrackTrial(
        "flapper",
        "A bird that only flaps and perches",
        Birds(FLAPPER, flaps, wild=0.03, animals=3, steps=500),
        _FLIGHT,
        {
            "Converged": _MOSTLY,
            "Just the true modes": _MOSTLY,
            "Soaring (%)": Target(0, 1),
            "The findings name a thermal": Target(0, 0, True),
            **_HEIGHTS,
        },
    ),
    TrackTrial(
        "soarer",
        "A soaring bird with 5% of wild heights",
        Birds(SOARER, soars, wild=0.05, animals=3, steps=500),
        _FLIGHT,
        {
            "Converged": _MOSTLY,
            "Just the true modes": _MOSTLY,
            "Steps right (%)": Target(90, 100),
            **_within(3, "Share of {}, error", " ".join(gait.name for gait in SOARER)),
            **_HEIGHTS,
        },
    ),
    TrackTrial(
        "strides_alike",
        "Steps by sex, with no effect",
        _STRIDES,
        _BY_SEX,
        {
            **_COUNT,
            "An effect is named": Target(0, 0.08, True),
            "T-tests name one": None,
            "Ratios held": HELD,
        },
    ),
    TrackTrial(
        "strides_differ",
        "Steps by sex, where males' fast steps are twice as long",
        replace(_STRIDES, ratios=(1, 2)),
        _BY_SEX,
        {**_COUNT, "The effect is found": None, "T-tests find it": None, "Ratios held": HELD},
    ),
]
TRACK_TRIALS = {trial.name: trial for trial in _ALL}
