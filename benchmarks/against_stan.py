"""Effective draws a second on 3,000 steps, beside CmdStan: one core each, sampling only.

Both run four chains in turn under the paper's priors, and both are judged by the same parameters.
Stan's chains start at our posterior means, which spares it finding the mode. Run nothing beside it:

    micromamba create -p stan -c conda-forge cmdstan
    cp ../shared/peers/eagle.stan /tmp && micromamba run -p stan make -C stan/bin/cmdstan /tmp/eagle
    python benchmarks/against_stan.py /tmp/eagle
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import xarray
from measuring import SHARED, describe_machine
from threadpoolctl import threadpool_limits

from analysis import FlightSpec
from analysis.engine import sampling
from analysis.movement.inference import infer
from analysis.movement.likelihood import segment_bounds
from analysis.movement.priors import FlightPriors

STAN_WARMUP, STAN_DRAWS = 150, 200


def least_ess(draws):
    import arviz

    data = xarray.Dataset({"x": (("chain", "draw", "parameter"), draws)})
    return float(arviz.ess(data, method="bulk")["x"].min())


def run_ours(steps, seed):
    began = {}

    def note(progress):
        began.setdefault(progress.stage, time.perf_counter())
        began["end"] = time.perf_counter()
        if progress.stage == "Warming up":
            began["warm"] = began["end"]

    with threadpool_limits(1):
        inference = infer(steps, FlightPriors(), FlightSpec(seed=seed), note)
    draws = inference.posterior.draws[..., inference.posterior.labels["free"].to_numpy()]
    return inference, least_ess(draws), began["end"] - began["warm"]


def run_stan(program, steps, inference, folder):
    heights = inference.altimetry
    data = {"N": len(steps), "S": steps["segment"].nunique(), "F": segment_bounds(steps) + 1}
    data |= {"x": steps["step_m"], "th": steps["turn_rad"], "h": steps["terrain"]}
    table = np.mean([draw.table for draw in inference.draws], axis=0)
    start = {
        "sg": table[1, [0, 2, 4]],
        "lb": np.log(table[4, [0, 2, 3, 4]]),
        "om": table[6, [0, 3, 4]],
        "G": table[7:12],
        "phi": table[12],
        "e": np.zeros(len(heights.measured_m)),
    }
    for row, names in [(0, "p1 p3"), (2, "r1 r3 r4"), (3, "a1 a3 a4 a5"), (5, "k1 k4 k5")]:
        start |= {name: table[row, int(name[1]) - 1] for name in names.split()}
    for name, values in [("data", data | {"a": heights.measured_m}), ("start", start)]:
        plain = {key: np.asarray(value).tolist() for key, value in values.items()}
        (folder / f"{name}.json").write_text(json.dumps(plain))
    chains, seconds = [], 0
    for chain in range(4):
        line = f"sample num_warmup={STAN_WARMUP} num_samples={STAN_DRAWS} data file=data.json "
        line += f"init=start.json random seed={chain + 1} output file=draws.csv"
        subprocess.run([program, *line.split()], cwd=folder, check=True, capture_output=True)
        seconds += float(
            re.search(r"([\d.]+) seconds \(Sampling", (folder / "draws.csv").read_text())[1]
        )
        draws = pd.read_csv(folder / "draws.csv", comment="#")
        chains.append(draws.filter(regex=r"^(?!e\.).*[^_]$").to_numpy())
    return least_ess(np.array(chains)), seconds


os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
sampling.FIRST_DRAWS = 2000
print(describe_machine())
steps = pd.read_csv(SHARED / "data/simulated/eagle_steps.csv")
rates = []
for seed in (1, 2, 3):
    inference, ess, seconds = run_ours(steps, seed)
    rates.append(ess / seconds)
    print(f"Ethostate  ESS {ess:5.0f} in {seconds:5.1f} s  {rates[-1]:6.1f} a second", flush=True)
with tempfile.TemporaryDirectory() as folder:
    ess, seconds = run_stan(sys.argv[1], steps, inference, Path(folder))
print(f"Stan       ESS {ess:5.0f} in {seconds:5.1f} s  {ess / seconds:6.1f} a second")
print(f"Ratio of our median to Stan: {np.median(rates) / (ess / seconds):.0f}")
