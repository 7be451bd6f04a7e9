"""What is timed: a file, how it is read, and what is fitted to it."""

from collections.abc import Callable
from typing import NamedTuple

from analysis.models.survival.simulation import AGEING_HENS, FERRETS, VARIED_HENS, SurvivalTruth
from benchmarks.speed.inputs import example, ferrets, hens, shared, walks
from benchmarks.speed.truths import GAMMA, INDIVIDUAL_HENS, LOGNORMAL, SHARED_HENS

TEMPOS = "(1|pen) + (1|hen) + (1|hen:date) + (1|date)"
CHOICES = "(1|pen) + (0 + transition|hen) + (0 + transition|hen:date) + (1|date)"
AGEING = "s(age, by=transition)"
_UTM = {"crs": "EPSG:32632"}


class Case(NamedTuple):
    """`spec` and `options` are as the API takes them. `earlier` names a case whose fit it uses."""

    file: Callable
    spec: dict
    options: dict = {}
    earlier: str | None = None
    has_peer: bool = False
    truth: SurvivalTruth | None = None


def _three_states(steps, truth=None, **spec):
    spec = {"model": "movement", "states": "3", **spec}
    return Case(walks(steps, **truth or {}), spec, _UTM, has_peer=len(spec) == 2 and steps < 10**6)


def _stays(file, truth, formula, shape_formula="1"):
    spec = {"formula": formula, "family": truth.family, "shape_formula": shape_formula}
    return Case(file, {"model": "survival", **spec}, truth=truth)


_EAGLES = shared("simulated/eagles.csv"), {"columns": {"terrain": "hsp"}}
_HENS = shared("simulated/hens.csv.gz")
SMALL = {
    "walks-5000": _three_states(5000),
    "small-eagles": Case(example("eagles"), {"model": "flight"}),
    "small-hens": Case(example("hens"), {"model": "survival", "treatment": ["diet"]}),
    "small-budget": Case(example("hens"), {"model": "budget", "treatment": ["diet"]}),
    "small-compare": Case(example("hens"), {"model": "compare", "treatment": ["diet"]}),
    "gannet": Case(shared("labelled/gannet_video.csv"), {"model": "movement"}),
    "gannet-classifier": Case(shared("labelled/gannet_video.csv"), {"model": "classifier"}),
    "fur-seal": Case(shared("argos/northern_fur_seal.csv"), {"model": "path"}),
    "flies": Case(
        shared("ethograms/flies.csv"),
        {"model": "survival", "treatment": ["predator"]},
        {"time_unit": "ms"},
    ),
}
LARGE = {
    "walks-100000": _three_states(100_000),
    "dwell-100000": _three_states(100_000, {"dwell_size": 3}, dwell=True),
    "own-100000": _three_states(100_000, {"animal_sd": 0.4}, own_switching=True),
    "oystercatchers": Case(
        shared("gps/oystercatchers_movebank.csv"),
        {"model": "movement", "states": "3", "own_switching": True, "daily_cycle": True},
    ),
    "eagles": Case(_EAGLES[0], {"model": "flight"}, _EAGLES[1]),
    "eagles-applied": Case(_EAGLES[0], {"model": "apply"}, _EAGLES[1], "eagles"),
    "eagles-stays": Case(_EAGLES[0], {"model": "survival"}, _EAGLES[1], "eagles"),
    "hens": Case(_HENS, {"model": "survival"}),
    "hens-budget": Case(_HENS, {"model": "budget"}),
    "gygax-1": _stays(_HENS, SHARED_HENS, f"transition + {TEMPOS}"),
    "gygax-2": _stays(
        shared("simulated/hens_individual.csv.gz"), INDIVIDUAL_HENS, f"0 + transition + {CHOICES}"
    ),
    "gygax-3": _stays(
        hens("ageing", AGEING_HENS), AGEING_HENS, f"breed * transition + {AGEING} + {TEMPOS}"
    ),
    "gygax-4": _stays(
        hens("varied", VARIED_HENS),
        VARIED_HENS,
        f"0 + transition + breed + {AGEING} + {CHOICES}",
        shape_formula="0 + transition",
    ),
    "ferrets": _stays(ferrets(), FERRETS, "transition * weight + (1|ferret) + (1|ferret:day)"),
    "gamma": _stays(hens("gamma", GAMMA), GAMMA, f"0 + transition + {TEMPOS}"),
    "lognormal": _stays(hens("lognormal", LOGNORMAL), LOGNORMAL, f"0 + transition + {TEMPOS}"),
    "mice": Case(shared("ethograms/mice_cages.csv"), {"model": "survival"}),
    "harbour-seal": Case(shared("argos/harbour_seal_argos_and_fastloc_wc.csv"), {"model": "path"}),
    "albatrosses-classifier": Case(
        shared("labelled/albatrosses_wet_dry.csv.gz"), {"model": "classifier"}
    ),
    "walks-1000000": _three_states(1_000_000),
}
CASES = SMALL | LARGE
