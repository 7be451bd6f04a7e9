"""The parameters that made the simulated studies of stays, and whether a fit recovered them."""

import numpy as np
import pandas as pd

from analysis.models.survival.simulation import HENS, age_bend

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
    verdict = f"{held.sum()} of {len(held)} intervals hold the truth; the furthest is "
    verdict += f"{table['level'][misses.idxmax()]}, {misses.max():.1f} SDs off"
    if truth.ageing:
        curves = pd.read_csv(folder / "smooths.csv")
        bends = curves["level"].map(truth.ageing) * age_bend(curves["value"])
        factors = np.exp(bends - bends.groupby(curves["level"]).transform("mean"))
        share = factors.between(curves["lower"], curves["upper"]).mean()
        verdict += f"; bands hold {share:.0%} of the age curves"
    return verdict
