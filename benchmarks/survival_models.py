"""Each model of Gygax et al. at full size, from file to results, held against its simulated truth.

Gamma and lognormal get a sixth of the days. A small fit comes first, to fill the compile cache. Run
nothing beside it:

    python benchmarks/survival_models.py [NAME...]
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import ETHOSTATE, SHARED, describe_machine, measure

from analysis.models.survival.simulation import (
    AGEING_HENS,
    FERRETS,
    HENS,
    VARIED_HENS,
    age_bend,
    simulate_ferrets,
)
from analysis.simulation import hens

TEMPOS = "(1|pen) + (1|hen) + (1|hen:date) + (1|date)"
CHOICES = "(1|pen) + (0 + transition|hen) + (0 + transition|hen:date) + (1|date)"
AGEING = "s(age, by=transition)"
_NESTING = {name: {"nest", "upper_tier"} == set(name.split(">")) for name in HENS.coefficient}
# What the notes on the two shared files give as their truth.
SHARED_HENS = HENS.model_copy(update={"coefficient": {}})
INDIVIDUAL_HENS = SHARED_HENS.model_copy(
    update={
        "sd": {},
        "sd_by_transition": {
            "hen": {name: 0.72 if own else 0.21 for name, own in _NESTING.items()},
            "hen:date": {name: 0.34 if own else 0.47 for name, own in _NESTING.items()},
        },
    }
)
GAMMA, LOGNORMAL = (
    HENS.model_copy(update={"family": family, "shape": shape})
    for family, shape in [("gamma", 0.65), ("lognormal", 1.5)]
)
# Each has its truth, the file that it was drawn into if there is one, and the two formulas.
MODELS = {
    "1": (SHARED_HENS, "hens.csv.gz", f"transition + {TEMPOS}", "1"),
    "2": (INDIVIDUAL_HENS, "hens_individual.csv.gz", f"0 + transition + {CHOICES}", "1"),
    "3": (AGEING_HENS, None, f"breed * transition + {AGEING} + {TEMPOS}", "1"),
    "4": (VARIED_HENS, None, f"0 + transition + breed + {AGEING} + {CHOICES}", "0 + transition"),
    "ferrets": (FERRETS, None, "transition * weight + (1|ferret) + (1|ferret:day)", "1"),
    "gamma": (GAMMA, None, f"0 + transition + {TEMPOS}", "1"),
    "lognormal": (LOGNORMAL, None, f"0 + transition + {TEMPOS}", "1"),
}


def true_values(truth, formula):
    values = truth.sd | truth.shapes | {"all": truth.shape}
    for grouping, sds in truth.sd_by_transition.items():
        values |= {f"{grouping} (transition[{name}])": sd for name, sd in sds.items()}
    for column in ("breed", "weight"):
        values |= {f"{column}[{level}]": effect for level, effect in truth.effects.items()}
    # With a smooth, a transition's coefficient is its straight line's value at age zero.
    if truth.coefficient and not truth.ageing:
        centre = 0 if formula.startswith("0 +") else np.mean(list(truth.coefficient.values()))
        values |= {f"transition[{name}]": it - centre for name, it in truth.coefficient.items()}
    return values


def judge(truth, formula, folder):
    table = pd.read_csv(folder / "parameters.csv")
    table["truth"] = table["level"].map(true_values(truth, formula))
    # The notes on the shared files do not say how their frailties are correlated.
    none = (table["parameter"] == "correlation") & bool(truth.coefficient)
    none |= table["level"].str.contains(r"\]:\w+\[")
    table = table.assign(truth=table["truth"].mask(none, 0)).dropna(subset="truth")
    held = table["truth"].between(table["lower"], table["upper"])
    misses = (table["median"] - table["truth"]).abs() / table["sd"]
    print(f"  {held.sum()} of {len(held)} intervals hold the truth; the furthest is", end=" ")
    print(f"{table['level'][misses.idxmax()]}, {misses.max():.1f} SDs off")
    if truth.ageing:
        curves = pd.read_csv(folder / "smooths.csv")
        bends = curves["level"].map(truth.ageing) * age_bend(curves["value"])
        factors = np.exp(bends - bends.groupby(curves["level"]).transform("mean"))
        print(
            f"  bands hold {factors.between(curves['lower'], curves['upper']).mean():.0%} of the "
            "age curves"
        )
    if truth.sd_by_transition:
        ratios = pd.read_csv(folder / "variances.csv").query("quantity == 'ratio'")
        print(ratios.drop(columns="quantity").round(2).to_string(index=False))


print(describe_machine())
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    hens(1, 2, 3, 2).table.to_csv(folder / "stays.csv", index=False)
    small = ["survival", folder / "stays.csv", "--candidate", "gamma"]
    measure([*ETHOSTATE, "fit", *small, "--out", folder])
    for name in sys.argv[1:] or MODELS:
        truth, file, formula, shape_formula = MODELS[name]
        path = SHARED / "data/simulated" / file if file else folder / "stays.csv"
        if truth is FERRETS:
            simulate_ferrets(truth, np.random.default_rng(1)).to_csv(path, index=False)
        elif not file:
            days = 48 if truth.family == "weibull" else 8
            hens(1, days=days, truth=truth).table.to_csv(path, index=False)
        options = ["--formula", formula, "--shape-formula", shape_formula, "--family", truth.family]
        seconds, peak_gb = measure([*ETHOSTATE, "fit", "survival", path, "--out", folder, *options])
        summary = json.loads((folder / "summary.json").read_text())
        print(
            f"{name:9} {seconds:5.0f} s {peak_gb:5.2f} GB  {summary['stays']} stays, "
            f"{summary['verdict']}, {summary['draws']} draws",
            *summary["reasons"],
        )
        judge(truth, formula, folder)
        sys.stdout.flush()
