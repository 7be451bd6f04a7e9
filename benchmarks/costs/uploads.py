"""Through the API: 5,000 files against their rows in one, and a short reading behind a long one."""

import tempfile
import time
from pathlib import Path

from benchmarks.costs.downloads import walks
from tests.product import Laptop

FILES, ROWS_EACH, MOST_TIMES = 5000, 100, 3


def send(server, files):
    project = server.api("GET", "projects/")["results"][0]["id"]
    parts = [("file", each) for each in files.items()]
    return server.api("POST", "datasets/", data={"project": project}, files=parts)


def seconds_to_read(server, files):
    began = time.perf_counter()
    server.await_status(send(server, files), "done")
    return time.perf_counter() - began


def main():
    with tempfile.TemporaryDirectory() as name, Laptop(folder := Path(name)) as server:
        whole = walks(folder / "whole.csv", 10, FILES * ROWS_EACH // 10).read_text()
        header, *lines = whole.splitlines(keepends=True)
        pieces = {
            f"{at}.csv": "".join([header, *lines[at * ROWS_EACH : (at + 1) * ROWS_EACH]])
            for at in range(FILES)
        }
        seconds_to_read(server, {"first.csv": pieces["0.csv"]})
        joined, apart = (seconds_to_read(server, it) for it in ({"whole.csv": whole}, pieces))
        print(f"{FILES:,} files {apart:.1f} s, joined {joined:.1f} s: {apart / joined:.1f} times")

        alone = seconds_to_read(server, {"alone.csv": pieces["1.csv"]})
        long = send(server, {"long.csv": walks(folder / "long.csv", 60, 50_000).read_bytes()})
        server.await_status(long, "running")
        beside = seconds_to_read(server, {"beside.csv": pieces["2.csv"]})
        print(f"A short reading: {alone:.1f} s alone, {beside:.1f} s beside a long one")
        if apart > MOST_TIMES * joined or server.api("GET", long["url"])["status"] != "running":
            raise SystemExit("Many files were too slow, or the short reading had to wait.")
