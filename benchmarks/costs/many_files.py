"""5,000 files against the same rows in one: at most three times as long, with the same result."""

import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

import tracks
from benchmarks.costs.capped import run_capped
from tracks.importing import read_files
from tracks.reading.sources import SourceFile

FILES, ROWS_IN_EACH, ANIMALS = 5000, 20, 4
MOST_TIMES = 3


def study(kind):
    random, count = np.random.default_rng(1), FILES * ROWS_IN_EACH
    seconds = random.integers(1, 60, count).cumsum()
    table = pd.DataFrame(
        {
            "animal": [f"a{row % ANIMALS}" for row in range(count)],
            "time": pd.Timestamp("2024-05-01") + pd.to_timedelta(seconds, unit="s"),
        }
    )
    if kind == "ethogram":
        return table.assign(behaviour=random.choice(["rest", "feed", "walk", "groom"], count))
    walk = random.normal(0, 1e-4, (2, count)).cumsum(axis=1)
    return table.assign(longitude=(8 + walk[0]).round(6), latitude=(47 + walk[1]).round(6))


def write(table, folder):
    """The joined file, and the same rows in each way that many files can come."""
    header, *lines = table.to_csv(index=False).splitlines(keepends=True)
    (folder / "joined.csv").write_text(header + "".join(lines))
    names = [f"log{number:04}.csv" for number in range(FILES)]
    with zipfile.ZipFile(folder / "logs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, name in enumerate(names):
            text = header + "".join(lines[number * ROWS_IN_EACH : (number + 1) * ROWS_IN_EACH])
            (folder / name).write_text(text)
            archive.writestr(name, text)
    return {
        "joined": [SourceFile("joined.csv", folder / "joined.csv")],
        "together": [SourceFile(name, folder / name) for name in names],
        "one by one": [SourceFile(name, folder / name, at) for at, name in enumerate(names)],
        "in a zip": [SourceFile("logs.zip", folder / "logs.zip")],
    }


def timed(files):
    """The best of three, in the processor's time."""
    times = []
    for _ in range(3):
        began = time.process_time()
        dataset = read_files(files, tracks.ReadOptions())
        times.append(time.process_time() - began)
    return min(times), dataset


def compare(kind):
    with tempfile.TemporaryDirectory() as folder:
        ways = write(study(kind), Path(folder))
        joined_s, joined = timed(ways.pop("joined"))
        print(f"{kind}, {joined.rows:,} rows in one file: {joined_s:.2f} s")
        ratios = []
        for way, files in ways.items():
            seconds, dataset = timed(files)
            pd.testing.assert_frame_equal(dataset.table, joined.table)
            pd.testing.assert_frame_equal(dataset.covariates, joined.covariates)
            ratios.append(seconds / joined_s)
            print(f"  in {FILES:,} files, {way}: {seconds:.2f} s, {ratios[-1]:.1f} times")
    if max(ratios) > MOST_TIMES:
        raise SystemExit(f"Many files took over {MOST_TIMES} times as long as one.")


def main():
    for kind in ("gps", "ethogram"):
        command = [sys.executable, "-m", "benchmarks.costs.many_files", kind]
        cost = run_capped(command, seconds=90, memory_mb=1000)
        print(f"{cost.output}  at most {cost.peak_mb:,.0f} MB")
        if cost.returncode:
            raise SystemExit(1)


if __name__ == "__main__":
    compare(sys.argv[1])
