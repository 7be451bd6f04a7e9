"""Small files that could take gigabytes: each is read as the clean one is, or refused at once."""

import gzip
import struct
import sys
import tempfile
import zipfile
from pathlib import Path

import pandas as pd

import tracks
from benchmarks.costs.capped import run_capped
from tests.tracks.workbooks import archived, edited, log, ods, ods_cell, ods_row, xlsx

ROWS = 10_000
CORNERS = {"XFD2": " ", "A1048576": " "}
SECONDS, MEMORY_MB = 20, 600


def harmless():
    rows = log(ROWS)
    clean = xlsx(rows)
    yield "a clean workbook", clean
    yield "a space in XFD2", xlsx(rows, {"XFD2": " "})
    yield "a space in row 1,048,576", xlsx(rows, {"A1048576": " "})
    yield "both, on 500 sheets", xlsx(rows, CORNERS, empty_sheets=499)
    stated = f"A1:C{ROWS + 1}".encode()
    yield "a wrong dimension", edited(clean, lambda xml: xml.replace(stated, b"A1:XFD1048576"))
    corner = ods_row(ods_cell(None), 1_000_000) + ods_row(ods_cell(None, 16383) + ods_cell(" "))
    yield "an ods with a space in its far corner", ods(rows, corner)
    lines = [",".join(map(str, row)) for row in rows]
    lines[1] += "," * 1_000_000
    yield "a CSV with a row of a million cells", "\n".join(lines).encode()


def too_large():
    yield "an ods of a billion repeats", ods(log(9), ods_row(ods_cell("x", 1000), 1_000_000)), {}
    yield "a gzip of 3 GB", gzip.compress(b"1,a\n" * 25_000_000, 6) * 30, {}
    size = 500_000_000
    packed = archived({"a.csv": bytes(size)}, zipfile.ZIP_DEFLATED)
    yield "a zip that hides 500 MB", packed.replace(struct.pack("<I", size), b"d\0\0\0"), {}
    header = ",".join(f"b{number}" for number in range(500))
    frames = "\n" + ",".join("0" * 500) + ("\n" + ",".join("1" * 500)) * 21_000
    yield "500 behaviours on in 21,000 frames", (header + frames).encode(), {"frame_rate": 25}
    bouts = "".join(f"m{n},rest,2014-05-01 00:00,2024-05-01 00:00\n" for n in range(500))
    windows = [f"{hour}:00-{hour}:01" for hour in range(24)]
    table = ("animal,behaviour,start,end\n" + bouts).encode()
    yield "24 windows a day on 500 bouts of ten years", table, {"window": windows}


def describe(path, options):
    """Runs under the caps, and prints a digest of the bouts or the refusal."""
    try:
        dataset = tracks.read(path, options=tracks.ReadOptions.model_validate_json(options))
        print("read", pd.util.hash_pandas_object(dataset.table).sum())
    except tracks.InputError as error:
        print("refused:", error)


def measure(folder, name, data, options):
    (path := Path(folder) / "file").write_bytes(data)
    command = [sys.executable, "-W", "ignore", "-m", "benchmarks.costs.workbooks", path]
    command.append(tracks.ReadOptions(**options).model_dump_json(exclude_defaults=True))
    cost = run_capped(command, seconds=SECONDS, memory_mb=MEMORY_MB)
    print(f"{name} ({len(data) / 1000:,.0f} kB): {cost}, {cost.output.split()[0].strip(':')}")
    return cost.output


def main():
    with tempfile.TemporaryDirectory() as folder:
        answers = {measure(folder, name, data, {}) for name, data in harmless()}
        if len(answers) > 1 or not min(answers).startswith("read"):
            raise SystemExit(f"They do not all read as the clean workbook does: {answers}")
        for name, data, options in too_large():
            if not (answer := measure(folder, name, data, options)).startswith("refused"):
                raise SystemExit(f"That was not refused: {answer}")


if __name__ == "__main__":
    describe(*sys.argv[1:])
