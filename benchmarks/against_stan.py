"""Effective draws a second on 3,000 steps, beside CmdStan: one core each, sampling only.

Both use the paper's priors, and both are judged by the same parameters. Stan's one chain starts at
our posterior means, which spares it finding the mode. Run nothing beside it:

    micromamba create -p ./stan -c conda-forge cmdstan
    cp ../shared/peers/eagle.stan /tmp
    micromamba run -p ./stan make -C stan/bin/cmdstan /tmp/eagle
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
from measuring import SHARED, describe_machine, least_bulk_ess
from threadpoolctl import threadpool_limits

from analysis.hmm.chain.switching import Switching
from analysis.hmm.estimation.modes import approximate_posterior
from analysis.hmm.estimation.sampling import infer
from analysis.hmm.setup import Setup
from analysis.inference import sampling
from analysis.models.flight.preset import EMISSIONS, Flight
from analysis.models.flight.priors import FlightPriors
from tracks.gps.steps.rules import PAPER_RULES

STAN_WARMUP, STAN_DRAWS = 300, 3000


def run_ours(steps, seed):
    began = {}

    def note(progress):
        began["end"] = time.perf_counter()
        if progress.stage == "Warming up":
            began["warm"] = began["end"]

    preset, rng = Flight(priors=FlightPriors(), has_terrain=True), np.random.default_rng(seed)
    with threadpool_limits(1):
        laplace = approximate_posterior(
            Setup(preset, PAPER_RULES, steps, Switching(5)), False, rng, note
        )
        posterior, decoded = infer(laplace, rng, 840, note)
    draws = posterior.draws[..., posterior.labels["free"].to_numpy()]
    return decoded, least_bulk_ess(draws), began["end"] - began["warm"]


def run_stan(program, steps, decoded, folder):
    heights = decoded.setup.latent
    data = {"N": len(steps), "S": steps["segment"].nunique(), "F": decoded.setup.streams.bounds + 1}
    data |= {"x": steps["step_m"], "th": steps["turn_rad"], "h": steps["terrain"]}
    table = decoded.mean.reshape(-1, 5)[[*EMISSIONS.values(), *range(8, 14)]]
    start = {
        "sg": table[1, [0, 2, 4]],
        "lb": np.log(table[4, [0, 2, 3, 4]]),
        "om": table[6, [0, 3, 4]],
        "G": table[7:12],
        "phi": table[12],
        "e": np.zeros(len(heights.measured)),
    }
    for row, names in [(0, "p1 p3"), (2, "r1 r3 r4"), (3, "a1 a3 a4 a5"), (5, "k1 k4 k5")]:
        start |= {name: table[row, int(name[1]) - 1] for name in names.split()}
    for name, values in [("data", data | {"a": heights.measured}), ("start", start)]:
        plain = {key: np.asarray(value).tolist() for key, value in values.items()}
        (folder / f"{name}.json").write_text(json.dumps(plain))
    # Rough variances of the emissions, the simplexes and the errors shorten its warm-up.
    variances = [0.01] * 22 + [0.3] * 24 + [1.0] * len(heights.measured)
    (folder / "metric.json").write_text(json.dumps({"inv_metric": variances}))
    line = f"sample num_warmup={STAN_WARMUP} num_samples={STAN_DRAWS} algorithm=hmc "
    line += "metric_file=metric.json data file=data.json init=start.json random seed=1"
    subprocess.run([program, *line.split()], cwd=folder, check=True, capture_output=True)
    seconds = re.search(r"([\d.]+) seconds \(Sampling", (folder / "output.csv").read_text())[1]
    draws = pd.read_csv(folder / "output.csv", comment="#").filter(regex=r"^(?!e\.).*[^_]$")
    return least_bulk_ess(draws.to_numpy()[None]), float(seconds)


os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
sampling.FIRST_DRAWS = 2000
print(describe_machine())
steps = pd.read_csv(SHARED / "data/simulated/eagle_steps.csv")
rates = []
for seed in (1, 2, 3):
    decoded, ess, seconds = run_ours(steps, seed)
    rates.append(ess / seconds)
    print(f"Ethostate  ESS {ess:5.0f} in {seconds:5.1f} s  {rates[-1]:6.1f} a second", flush=True)
with tempfile.TemporaryDirectory() as folder:
    ess, seconds = run_stan(sys.argv[1], steps, decoded, Path(folder))
print(f"Stan       ESS {ess:5.0f} in {seconds:5.1f} s  {ess / seconds:6.1f} a second")
print(f"Ratio of our median to Stan: {np.median(rates) / (ess / seconds):.0f}")
