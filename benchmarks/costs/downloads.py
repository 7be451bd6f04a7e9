"""The web process's memory under six downloads of a million fixes, and the time for one row."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

from tests.product import Laptop

CAP_MB, CAP_S = 600, 600
# With the others, a file has as many columns as one from Movebank.
ANIMALS, FIXES_EACH, OTHER_COLUMNS = 20, 50_000, 17
MIXES = {
    "six of fixes.csv": ["tables/fixes.csv"] * 6,
    "six of different kinds": [
        *("tables/fixes.csv", "tables/states.csv", "figures/map.csv"),
        *("study.zip", "study.zip?no_coordinates", "fixes.gpkg"),
    ],
}


def walks(path, animals, count, others=0):
    rng, parts = np.random.default_rng(1), []
    for animal in range(animals):
        fast = np.cumsum(rng.random(count) < 0.05) % 2
        places = (rng.normal(0, 1, (count, 2)) * np.where(fast, 1e-3, 5e-5)[:, None]).cumsum(axis=0)
        table = pd.DataFrame((places + np.array([8, 47])).round(7), columns=["lon", "lat"])
        times = pd.date_range("2024-05-01", periods=count, freq="min")
        table = table.join(pd.DataFrame(rng.random((count, others)).round(4)).add_prefix("sensor_"))
        parts.append(table.assign(animal=f"walker-{animal}", time=times, sex="fm"[animal % 2]))
    pd.concat(parts).to_csv(path, index=False)
    return path


def download(server, url):
    with server.session.get(url, stream=True, timeout=CAP_S) as response:
        response.raise_for_status()
        return sum(map(len, response.iter_content(2**20)))


def while_watching(server, urls):
    began, peak_mb = time.perf_counter(), 0
    with ThreadPoolExecutor(len(urls)) as pool:
        downloads = [pool.submit(download, server, url) for url in urls]
        while not all(each.done() for each in downloads):
            peak_mb = max(peak_mb, server.process.memory_info().rss / 1e6)
            if peak_mb > CAP_MB or time.perf_counter() - began > CAP_S:
                server.process.kill()
                raise SystemExit(f"The web process passed {CAP_MB} MB or {CAP_S} s")
            time.sleep(0.02)
    size_mb = sum(each.result() for each in downloads) / 1e6
    return f"{size_mb:,.0f} MB in {time.perf_counter() - began:.0f} s, peak {peak_mb:.0f} MB"


def main():
    with tempfile.TemporaryDirectory() as name, Laptop(folder := Path(name)) as server:
        small = server.upload(walks(folder / "small.csv", 2, 1000))
        earlier = server.await_status(server.submit(small, model="movement", states=2), "done")
        large = server.upload(walks(folder / "large.csv", ANIMALS, FIXES_EACH, OTHER_COLUMNS))
        fit = server.api("POST", "fits/", json={"dataset": large["id"], "earlier": earlier["id"]})
        url = server.await_status(fit, "done")["url"]
        for title, paths in MIXES.items():
            print(f"{title}: {while_watching(server, [url + it for it in paths])}", flush=True)
        for offset in (0, ANIMALS * FIXES_EACH - 1):
            began = time.perf_counter()
            server.api("GET", f"{url}tables/fixes/?limit=1&offset={offset}")
            print(f"JSON row {offset:,}: {time.perf_counter() - began:.3f} s")
