"""Effective draws a second on 7,418 stays, beside brms: one core each, warm-up counted.

Compiling is left out on both sides. It needs Debian's r-cran-brms, r-cran-bh, r-cran-rcppeigen and
libboost-dev. Run nothing beside it.
"""

import os
import re
import subprocess
import tempfile
import time

import numpy as np
import pandas as pd
from measuring import SHARED, describe_machine, least_bulk_ess
from threadpoolctl import threadpool_limits

import tracks
from analysis import SurvivalSpec
from analysis.core.progress import ignore
from analysis.models.survival.inference import infer
from analysis.models.survival.planning import make_plan

STAYS = SHARED / "data/simulated/hens_small.csv"
BRMS_CHAINS, BRMS_WARMUP, BRMS_DRAWS = 1, 250, 3200


def run_ours(seed):
    spec = SurvivalSpec(
        formula="0 + transition + (1|hen) + (1|hen:date)",
        shape_formula="1",
        prior=["coefficient_mean=8", "coefficient_sd=5"],
        seed=seed,
    )
    dataset, began = tracks.read(STAYS), time.perf_counter()
    with threadpool_limits(1):
        [model] = make_plan(dataset, spec).models
        posterior = infer(
            model.stays, model.cells, model.shape, model.priors, spec, ignore
        ).mixed.posterior
    return least_bulk_ess(posterior.draws), time.perf_counter() - began


def run_brms():
    with tempfile.TemporaryDirectory() as folder:
        sizes = map(str, (BRMS_CHAINS, BRMS_WARMUP, BRMS_DRAWS))
        line = ["Rscript", SHARED / "peers/hens_brms.R", STAYS, "out.csv", *sizes]
        printed = subprocess.check_output(line, cwd=folder, text=True)
        seconds = np.array(re.findall(r"^chain:\d+ +(\S+) +(\S+)", printed, re.M), float).sum()
        return pd.read_csv(f"{folder}/out.csv")["ess_bulk"].min(), seconds


os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
os.environ["ETHOSTATE_CORES"] = "1"
print(describe_machine())
run_ours(0)
runs = [("Ethostate", *run_ours(seed)) for seed in (1, 2, 3)] + [("brms", *run_brms())]
for name, ess, seconds in runs:
    print(f"{name:10} ESS {ess:5.0f} in {seconds:5.1f} s  {ess / seconds:6.1f} a second")
*ours, theirs = (ess / seconds for _, ess, seconds in runs)
print(f"Ratio of our median to brms: {np.median(ours) / theirs:.0f}")
