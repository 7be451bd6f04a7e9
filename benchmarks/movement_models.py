"""Three states on 100,000 steps, plain and with each extension; then reusing the eagles' fit.

A small fit comes first, to fill the compile cache. Run nothing beside it:

    python benchmarks/movement_models.py [NAME...]
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import ETHOSTATE, SHARED, describe_machine, measure

from analysis.models.movement.simulation import MovementTruth, simulate_walks

MODELS = {
    "plain": ({}, []),
    "wind": ({"wind_effect": 0.5}, ["--switching-by", "wind"]),
    "animals": ({"animal_sd": 0.4}, ["--own-switching"]),
    "dwell": ({"dwell_size": 3}, ["--dwell"]),
}
EAGLES = [SHARED / "data/simulated/eagles.csv", "--column", "terrain=hsp"]


def run(name, out, *arguments):
    seconds, peak_gb = measure([*ETHOSTATE, *arguments, "--out", out])
    summary = json.loads((out / "summary.json").read_text())
    print(
        f"{name:14} {seconds:4.0f} s {peak_gb:5.2f} GB  {summary['verdict']},",
        f"{summary['draws']} draws",
        flush=True,
    )


def walk(name, folder, steps):
    changes, options = MODELS[name]
    table = simulate_walks(MovementTruth(**changes), 20, steps // 20, np.random.default_rng(1))
    table.to_csv(path := folder / "walks.csv", index=False)
    options = ["--crs", "EPSG:32632", "--states", "3", *options]
    run(f"{name} {steps}", folder, "fit", "movement", path, *options)


def bridge(folder):
    run("eagles", folder, "fit", "flight", *EAGLES)
    run("applied", folder / "again", "apply", folder, *EAGLES)
    options = ["--states-from", folder, "--treatment", "age"]
    run("their stays", folder / "stays", "fit", "survival", *EAGLES, *options)
    ratios = pd.read_csv(folder / "stays/contrasts.csv")
    ratios = ratios.query("animals == 'population' and quantity == 'median_s' and to == 'any'")
    print(
        "Age has no true effect:\n",
        ratios[["setting", "from", "median", "lower", "upper"]].round(2),
    )


print(describe_machine())
with tempfile.TemporaryDirectory() as folder_name:
    walk("wind", Path(folder_name), 2000)
    for model in sys.argv[1:] or [*MODELS, "bridge"]:
        bridge(Path(folder_name)) if model == "bridge" else walk(model, Path(folder_name), 100_000)
