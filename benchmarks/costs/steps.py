"""Steps that are far shorter than the time between fixes, and fixes that are far apart."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.costs.capped import run_capped
from benchmarks.measuring import ETHOSTATE, ROOT

HOURS = 10 * 365 * 24
SHORT_STEPS = ["--step", "60s", "--gap-steps", "100"]
READ = "import sys, tracks; dataset = tracks.read(sys.argv[1])\n"
EXPLORE = READ + "from analysis.models.observed.overview import explore; explore(dataset)"
MAKE_STEPS = READ + (
    "from tracks.gps.steps.rules import StepRules\n"
    "from tracks.gps.steps.table import make_steps\n"
    "print(f'{len(make_steps(dataset.table, StepRules(60, 100))):,} steps')"
)


def write_fixes(path, seconds, animals=1):
    rng, count = np.random.default_rng(1), len(seconds)
    times = pd.Timestamp("2012-01-01 06:00") + pd.to_timedelta(seconds, unit="s")
    parts = []
    for animal in range(animals):
        east, north = rng.normal(0, 0.001, (2, count)).cumsum(axis=1)
        columns = {"animal": f"deer-{animal}", "time": times, "lon": 8 + east, "lat": 47 + north}
        parts.append(pd.DataFrame(columns))
    pd.concat(parts).to_csv(path, index=False)
    return path


def in_pairs(hours):
    """Two fixes a minute apart, each hour."""
    return (np.arange(hours)[:, None] * 3600 + [0, 60]).ravel()


def refusals(folder):
    hourly = write_fixes(folder / "hourly.csv", np.arange(HOURS) * 3600)
    paired = write_fixes(folder / "paired.csv", in_pairs(HOURS))
    for path, cause in [(hourly, "Too few fixes"), (paired, "over the limit")]:
        for model in ("movement", "budget"):
            command = [*ETHOSTATE, "fit", model, path, *SHORT_STEPS, "--out", folder / "out"]
            cost = run_capped(command, seconds=30, memory_mb=700)
            print(f"Ten years of {path.stem} fixes, refused by the {model} model: {cost}")
            assert cause in cost.output, cost.output


def in_python(code, path, memory_mb):
    command = [sys.executable, "-c", code, path]
    cost = run_capped(command, seconds=60, memory_mb=memory_mb, cwd=ROOT)
    assert cost.returncode == 0, cost.output
    return cost


def main():
    with tempfile.TemporaryDirectory() as name:
        refusals(folder := Path(name))
        cost = in_python(MAKE_STEPS, write_fixes(folder / "most.csv", in_pairs(49_000)), 2000)
        print(f"Just under the limit, {cost.output.strip()}: {cost}")
        weekly = write_fixes(folder / "weekly.csv", np.arange(520) * 7 * 86400, animals=34)
        cost = in_python(EXPLORE, weekly, 700)
        print(f"The overview of 34 animals, fixed weekly for ten years: {cost}")
