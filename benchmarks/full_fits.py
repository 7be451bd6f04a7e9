"""Both papers' studies at full size, from file to results: once cold, then warm.

Cold means an empty compile cache. Each run has a seed of its own. Run nothing beside it:

    python benchmarks/full_fits.py [eagles] [hens]
"""

import json
import sys
import tempfile
from pathlib import Path

from measuring import ETHOSTATE, SHARED, describe_machine, measure

SIMULATED = SHARED / "data" / "simulated"
FITS = {
    "eagles": ["flight", SIMULATED / "eagles.csv", "--column", "terrain=hsp"],
    "hens": [
        *("survival", SIMULATED / "hens.csv.gz", "--shape-formula", "1", "--formula"),
        "0 + transition + (1|pen) + (1|hen) + (1|hen:date) + (1|date)",
    ],
}

print(describe_machine())
for name in sys.argv[1:] or FITS:
    with tempfile.TemporaryDirectory() as folder:
        for seed, cache in enumerate(["cold", "warm", "warm", "warm"], start=1):
            command = [*ETHOSTATE, "fit", *FITS[name], "--out", folder, "--seed", str(seed)]
            seconds, peak_gb = measure(command, ETHOSTATE_CACHE=f"{folder}/cache")
            summary = json.loads((Path(folder) / "summary.json").read_text())
            print(
                f"{name:7} {cache} {seconds:5.0f} s {peak_gb:5.2f} GB  {summary['verdict']}, "
                f"{summary['draws']} draws, least ESS {summary['min_ess']}",
                flush=True,
            )
