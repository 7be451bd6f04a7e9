"""The trials. T-tests find each effect in 50-85% of studies, and the coded one in all."""

from dataclasses import replace

from benchmarks.trials.designs import Crossover, Groups, Pens, Weather
from benchmarks.trials.ethograms import Effect, Ethogram, Variation
from benchmarks.trials.studies import Trial
from benchmarks.trials.walkers import Walk

_THREE = ("rest", "feed", "walk")
_ODDS = ((0, 1, 1), (2, 0, 3), (2, 1, 0))

_PENS = Pens("diet", treated="B", control="A", pens=6, animals_in_a_pen=8)
_HENS = Ethogram(
    _THREE,
    mean_s=(150, 90, 40),
    odds=_ODDS,
    family="weibull",
    shape=(0.9, 1.1, 1.3),
    session_s=6600,
    effect=Effect(2.3, "feed"),
    variations=(Variation("pen", "transition", 0.25), Variation("animal", "state", 0.2)),
)

_ALL = [
    Trial("pens", "Treatment by pen: 6 pens of 8", "survival", _PENS, _HENS),
    Trial(
        "crossover",
        "Crossover: 10 animals, 4 days",
        "survival",
        Crossover("drug", treated="active", control="placebo", animals=10, days=4),
        Ethogram(
            _THREE,
            mean_s=(120, 60, 30),
            odds=_ODDS,
            family="gamma",
            shape=(1.5, 2, 0.9),
            session_s=5400,
            effect=Effect(2.4, "rest", to="feed"),
            variations=(
                Variation("observation", "transition", 0.35),
                Variation("animal", "state", (0.3, 0.2, 0.1)),
            ),
        ),
    ),
    Trial(
        "many_contrasts",
        "Six behaviours, four conditions",
        "survival",
        Groups("condition", treated="D", animals=dict.fromkeys("ABCD", 6)),
        Ethogram(
            (*_THREE, "groom", "drink", "dig"),
            mean_s=(90, 50, 20, 30, 10, 25),
            odds=(
                (0, 2, 3, 2, 1, 1),
                (1, 0, 2, 1, 3, 1),
                (2, 2, 0, 1, 1, 2),
                (3, 1, 2, 0, 1, 1),
                (1, 2, 2, 2, 0, 1),
                (1, 1, 2, 2, 1, 0),
            ),
            family="weibull",
            shape=(0.8, 1, 1.3, 1.1, 1.6, 1),
            session_s=5400,
            effect=Effect(2.8, "groom"),
            variations=(Variation("animal", "state", (0.3, 0.2, 0.15, 0.25, 0.1, 0.35)),),
        ),
    ),
    Trial(
        "coded",
        "Treatments coded 1, 2, 3",
        "survival",
        Groups("drug", treated="2", animals=dict.fromkeys("123", 8)),
        Ethogram(
            _THREE,
            mean_s=(140, 110, 60),
            odds=_ODDS,
            family="weibull",
            shape=(1.2, 1.2, 1.2),
            session_s=14400,
            effect=Effect(2),
            variations=(Variation("animal", "state", 0.2),),
        ),
    ),
    Trial(
        "walkers",
        "Ten walkers who differ in switching",
        "movement",
        Groups("sex", treated="m", animals={"f": 5, "m": 5}),
        Walk(leaving=(0.1, 0.1), sd=0.5, stride_sd=0.1, steps=400, effect=3.5),
    ),
    Trial(
        "unbalanced",
        "Unbalanced: 4 against 16 (budgets)",
        "budget",
        Groups("housing", treated="enriched", animals={"barren": 16, "enriched": 4}),
        Ethogram(
            _THREE,
            mean_s=(100, 40, 20),
            odds=_ODDS,
            family="lognormal",
            shape=(1.1, 0.8, 0.7),
            session_s=7200,
            effect=Effect(2.1, "walk"),
            variations=(Variation("animal", "state", (0.4, 0.25, 0.15)),),
        ),
    ),
    Trial(
        "few_animals",
        "Few animals: 3 against 3",
        "survival",
        Groups("strain", treated="mutant", animals={"wild": 3, "mutant": 3}),
        Ethogram(
            _THREE,
            mean_s=(40, 25, 10),
            odds=_ODDS,
            family="lognormal",
            shape=(1, 0.8, 0.6),
            session_s=7200,
            effect=Effect(2.2),
            variations=(Variation("animal", "transition", (0.3, 0.2, 0.25)),),
        ),
    ),
    Trial(
        "dominant_animal",
        "One of 12 watched ten times as long",
        "survival",
        Groups("sex", treated="m", animals={"f": 6, "m": 6}, first_watched=10),
        Ethogram(
            _THREE,
            mean_s=(50, 25, 12),
            odds=_ODDS,
            family="gamma",
            shape=(0.8, 1.5, 2.5),
            session_s=4200,
            effect=Effect(2.6, "rest"),
            variations=(
                Variation("animal", "state", (0.3, 0.35, 0.15)),
                Variation("animal", "transition", 0.2),
            ),
            by_destination=((1, 1, 1), (1.5, 1, 0.7), (1, 1, 1)),
        ),
    ),
    Trial(
        "drift",
        "A temperature that drifts over 24 days",
        "survival",
        Weather("temperature", 15, sd=4, carry_over=0.7, animals=6, days=24, days_in_a_block=4),
        Ethogram(
            _THREE,
            mean_s=(70, 45, 25),
            odds=_ODDS,
            family="weibull",
            shape=(0.9, 1.2, 1.4),
            session_s=1080,
            effect=Effect(1.8, "rest"),
            variations=(
                Variation("date", "state", (0.2, 0.15, 0.1), carry_over=0.7),
                Variation("animal", "state", 0.2),
            ),
        ),
    ),
    Trial(
        "pen_budgets",
        "Treatment by pen (budgets)",
        "budget",
        _PENS,
        replace(_HENS, effect=Effect(2.6, "rest")),
    ),
]
TRIALS = {trial.name: trial for trial in _ALL}
