"""Reading Movebank rows, against `pandas.read_csv(dtype=str)` on the same file in the same run.

Each is timed in a fresh process, imports left out; the best of three runs counts. The rows are
simulated, with the 22 columns of a Movebank download. Run nothing beside it:

    python benchmarks/reading.py [ROWS ...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from measuring import ROOT, describe_machine, measure

TIMED = """
import sys, time, pandas, pathlib, tracks
began = time.perf_counter()
{}
pathlib.Path(sys.argv[2]).write_text(str(time.perf_counter() - began))
"""
READERS = {
    "pandas": "pandas.read_csv(sys.argv[1], dtype=str)",
    "ethostate": "tracks.summarise(tracks.read(sys.argv[1]))",
}
ROWS_FOR_A_BIRD = 50_000


def one_bird(bird):
    rng, count = np.random.default_rng(bird), ROWS_FOR_A_BIRD
    seconds = np.cumsum(rng.integers(55, 66, count))
    times = pd.Timestamp("2021-03-01") + pd.to_timedelta(seconds, unit="s")
    failed = np.where(rng.random(count) < 0.03, np.nan, 1)
    places = np.add([8, 47], rng.normal(0, 0.001, (count, 2)).cumsum(axis=0)).round(7)
    return pd.DataFrame(
        {
            "event-id": 20_000_000_000 + bird * count + np.arange(count),
            "visible": np.where(rng.random(count) < 0.001, "false", "true"),
            "timestamp": times.strftime("%Y-%m-%d %H:%M:%S.000"),
            "location-long": places[:, 0] * failed,
            "location-lat": places[:, 1] * failed,
            "bar:barometric-pressure": "",
            "external-temperature": rng.normal(25, 5, count).round(1),
            "gps:hdop": rng.gamma(3, 0.8, count).round(1),
            "gps:satellite-count": rng.integers(4, 12, count),
            "gps-time-to-fix": rng.gamma(3, 4, count).round(1),
            "ground-speed": rng.gamma(1, 3, count),
            "heading": rng.uniform(0, 360, count),
            "height-above-msl": rng.gamma(2, 300, count).round() * failed,
            "import-marked-outlier": "false",
            "location-error-numerical": rng.gamma(3, 2, count).round(1),
            "manually-marked-outlier": "false",
            "vertical-error-numerical": rng.gamma(3, 3, count).round(1),
            "sensor-type": "gps",
            "individual-taxon-canonical-name": "Aquila chrysaetos",
            "tag-local-identifier": 5000 + bird,
            "individual-local-identifier": f"eagle-{bird:03}",
            "study-name": "Golden eagles (Aquila chrysaetos) of the northern Alps, simulated",
        }
    )


print(describe_machine())
with tempfile.TemporaryDirectory() as folder:
    path, stopwatch, birds = Path(folder) / "movebank.csv", Path(folder) / "seconds", 0
    for rows in sorted(map(int, sys.argv[1:])) or [100_000, 500_000, 1_000_000, 5_000_000]:
        while birds * ROWS_FOR_A_BIRD < rows:
            one_bird(birds).to_csv(path, mode="a", header=birds == 0, index=False)
            birds += 1
        runs = {name: [] for name in READERS}
        for _ in range(3):
            for name, code in READERS.items():
                command = [sys.executable, "-c", TIMED.format(code), path, stopwatch]
                _, peak_gb = measure(command, PYTHONPATH=str(ROOT))
                runs[name].append((float(stopwatch.read_text()), peak_gb))
        (theirs, _), (ours, _) = min(runs["pandas"]), min(runs["ethostate"])
        print(
            f"{rows:>9,} rows, {path.stat().st_size / 1e6:5.0f} MB: pandas {theirs:5.1f} s, "
            f"Ethostate {ours:5.1f} s ({ours / theirs:.1f} times), "
            f"peak {max(gb for _, gb in runs['ethostate']):.2f} GB",
            flush=True,
        )
