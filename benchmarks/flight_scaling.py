"""The time from file to converged results as a study grows tenfold. Run nothing beside it."""

import json
import tempfile
from pathlib import Path

from measuring import ETHOSTATE, describe_machine, measure

from analysis.simulation import eagles

print(describe_machine())
with tempfile.TemporaryDirectory() as folder:
    # The first run only fills the compile cache.
    for steps in (2000, 20_000, 200_000):
        path = Path(folder) / "birds.csv"
        eagles(1, segments=steps // 77, steps=steps).table.to_csv(path, index=False)
        seconds, peak_gb = measure([*ETHOSTATE, "fit", "flight", path, "--out", folder])
        summary = json.loads((Path(folder) / "summary.json").read_text())
        print(
            f"{steps:7,} steps {seconds:5.0f} s {peak_gb:5.2f} GB  {summary['verdict']}, "
            f"{summary['draws']} draws",
            flush=True,
        )
