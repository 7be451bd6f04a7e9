"""The transitions of 200 behaviours, in each view of them all."""

import sys

from benchmarks.costs.capped import run_capped

CODE = """
import pathlib, tempfile, time
import numpy as np
import tracks
from analysis.models.observed.overview import explore
from frontend.notebook import figure, figures

codes = np.random.default_rng(1).integers(0, 200, 200_000)
lines = (f"a{at % 4},{at},b{code}x" for at, code in enumerate(codes))
with tempfile.TemporaryDirectory() as folder:
    path = pathlib.Path(folder) / "log.csv"
    path.write_text("\\n".join(["animal,time,behaviour", *lines]))
    result = explore(tracks.read(path))
for choice, view in enumerate(figures(result)["transitions"][:3]):
    began = time.perf_counter()
    size_mb = len(figure(result, "transitions", choice).to_json()) / 1e6
    seconds = time.perf_counter() - began
    print(f"{view}: {seconds:.2f} s, {size_mb:.2f} MB")
    assert seconds < 3 and size_mb < 2
""".strip()


def main():
    cost = run_capped([sys.executable, "-c", CODE], seconds=120, memory_mb=1500)
    print(cost.output, end="")
    if cost.returncode:
        raise SystemExit("A view was too slow or too large.")
