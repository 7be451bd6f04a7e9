"""An area of very many vertices, and an elevation model of very many pixels."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import rasterio
import shapely

from analysis.models.flight.simulation import EAGLES, simulate_tracks
from benchmarks.costs.capped import run_capped
from benchmarks.measuring import ETHOSTATE

VERTICES, PIXELS = 200_000, 200_000
X, Y = "location-long", "location-lat"


def ethostate(*arguments):
    cost = run_capped([*ETHOSTATE, *arguments], seconds=300, memory_mb=2000)
    if cost.returncode:
        sys.exit(cost.output)
    return cost


def write_area(path, fixes, vertices):
    """A wavy ring about half of the fixes."""
    centre = fixes[[X, Y]].median().to_numpy()
    radius = np.median(np.hypot(*(fixes[[X, Y]] - centre).to_numpy().T))
    angles = np.linspace(0, 2 * np.pi, vertices, endpoint=False)
    radii = radius * (1 + 0.1 * np.sin(7 * angles))
    ring = centre + radii[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    path.write_text(shapely.to_geojson(shapely.Polygon(ring)))
    return path


def write_sparse_dem(path, fixes, degrees):
    """Tiles that are not stored are at sea level."""
    west, north = fixes[X].mean() - degrees / 2, fixes[Y].mean() + degrees / 2
    transform = rasterio.Affine(degrees / PIXELS, 0, west, 0, -degrees / PIXELS, north)
    layout = {"tiled": True, "blockxsize": 512, "blockysize": 512, "sparse_ok": True}
    size = (PIXELS, PIXELS, 1, "EPSG:4326", transform, "float32")
    with rasterio.open(path, "w", "GTiff", *size, compress="deflate", bigtiff="yes", **layout):
        return path


def large_area(folder):
    rng = np.random.default_rng(1)
    simulate_tracks(EAGLES, 4, 20, 1500, rng).to_csv(folder / "few.csv", index=False)
    ethostate("fit", "flight", folder / "few.csv", "--sampling-limit", "1", "--out", folder / "fit")
    fixes = simulate_tracks(EAGLES, 20, 400, 45_000, rng)
    fixes.to_csv(folder / "many.csv", index=False)
    # The first use compiles.
    ethostate("apply", folder / "fit", folder / "few.csv", "--out", folder / "again")

    costs, sizes_mb, hours = {}, {}, {}
    for vertices in (500, VERTICES):
        area, out = write_area(folder / "area.geojson", fixes, vertices), folder / str(vertices)
        costs[vertices] = ethostate(
            "apply", folder / "fit", folder / "many.csv", "--area", area, "--out", out
        )
        files = ("summary.json", "report.html")
        sizes_mb[vertices] = np.array([(out / name).stat().st_size / 1e6 for name in files])
        exposure = pd.read_csv(out / "exposure.csv").query("level == 'all'")
        hours[vertices] = exposure["seconds"].iloc[-1] / 3600
        steps = json.loads((out / "summary.json").read_text())["steps"]
        print(
            f"Applying a fit to {steps:,} steps, with {vertices:,} vertices: {costs[vertices]}; "
            f"summary {sizes_mb[vertices][0]:.2f} MB, report {sizes_mb[vertices][1]:.1f} MB, "
            f"{hours[vertices]:.2f} h of flight inside"
        )
    assert costs[VERTICES].seconds < 2 * costs[500].seconds
    assert (sizes_mb[VERTICES] - sizes_mb[500] < 1).all()


def large_dem(folder):
    near = simulate_tracks(EAGLES, 1, 3, 200, np.random.default_rng(1))
    far = near.assign(timestamp=near["timestamp"] + pd.Timedelta(days=20))
    far[[X, Y]] += 20
    cases = {
        "30 m, under a migration": (pd.concat([near, far]), 55, False),
        "2 m": (near, 4, False),
        "20 cm, which is refused": (near, 0.4, True),
    }
    for name, (fixes, degrees, is_refused) in cases.items():
        fixes.to_csv(folder / "bird.csv", index=False)
        dem = write_sparse_dem(folder / "dem.tif", fixes, degrees)
        command = [*ETHOSTATE, "inspect", folder / "bird.csv", "--dem", dem]
        cost = run_capped(command, seconds=60, memory_mb=800)
        print(f"A DEM of {PIXELS:,} pixels a side, of {name}: {cost}")
        assert ("over the limit" in cost.output) == bool(cost.returncode) == is_refused, cost.output


def main():
    with tempfile.TemporaryDirectory() as folder:
        large_dem(Path(folder))
        large_area(Path(folder))
