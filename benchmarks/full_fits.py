"""The eagles at full size, from file to results: once cold, then warm.

Cold means an empty compile cache. Each run has a seed of its own. Run nothing beside it.
"""

import json
import tempfile
from pathlib import Path

from measuring import ETHOSTATE, SHARED, describe_machine, measure

FIT = ["fit", "flight", SHARED / "data/simulated/eagles.csv", "--column", "terrain=hsp"]

print(describe_machine())
with tempfile.TemporaryDirectory() as folder:
    for seed, cache in enumerate(["cold", "warm", "warm", "warm"], start=1):
        command = [*ETHOSTATE, *FIT, "--out", folder, "--seed", str(seed)]
        seconds, peak_gb = measure(command, ETHOSTATE_CACHE=f"{folder}/cache")
        summary = json.loads((Path(folder) / "summary.json").read_text())
        print(
            f"{cache} {seconds:5.0f} s {peak_gb:5.2f} GB  {summary['verdict']}, "
            f"{summary['draws']} draws, least ESS {summary['min_ess']}",
            flush=True,
        )
