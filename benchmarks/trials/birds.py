"""Birds that take off from rolling ground and land on it, fixed once a minute."""

import pathlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import rasterio
import rasterio.transform

from benchmarks.trials.paths import Gait, Path, Tracked, chain, degrees, places

_PERCHING = Gait("perching", 0.5, 1, 0)
FLAPPER = (_PERCHING, Gait("flapping", 650, 12, 6))
SOARER = (
    _PERCHING,
    Gait("convoluted_thermal", 280, 5, 1.5),
    Gait("directed_thermal", 750, 10, 10),
    Gait("gliding", 850, 10, 12),
)
_PLACE_ERROR_M, _HEIGHT_ERROR_M, _WILD_M = 4, 6, (50, 600)
# The raster reaches far enough beyond the fixes for all of them to have a slope position.
_CELL_DEGREES, _MARGIN_DEGREES = 0.01, 0.3

Flown = tuple[np.ndarray, np.ndarray]


def flaps(steps: int, rng: np.random.Generator) -> Flown:
    """States, and heights above the ground, which in flight wander about 55 m."""
    states, height_m = chain(((0.96, 0.04), (0.04, 0.96)), steps, rng), np.zeros(steps + 1)
    for at in 1 + np.flatnonzero(states[:-1] & states[1:]):
        height_m[at] = abs(55 + 0.8 * (height_m[at - 1] - 55) + rng.normal(0, 18))
    return states, height_m


def soars(steps: int, rng: np.random.Generator) -> Flown:
    """The higher the bird, the sooner it leaves a thermal. A glide near the ground must end."""
    perching, convoluted, directed, gliding = range(4)
    states, height_m, state = [], [0.0], perching
    for _ in range(steps):
        states.append(state)
        climb_m = rng.normal((0, 65, 60, -70)[state], 28) if state != perching else 0
        height_m.append(max(height_m[-1] + climb_m, 0 if state == perching else 10))
        chance, thermal = rng.random(), rng.choice([convoluted, directed])
        if state == perching:
            state = convoluted if chance < 0.04 else perching
        elif state != gliding:
            if chance < height_m[-1] / 2000:
                state = gliding
            elif chance > 0.85:
                state = thermal
        elif height_m[-1] < 40 and chance < 0.5:
            state, height_m[-1] = perching, 0
        elif height_m[-1] < 80 or chance < 0.08:
            state = thermal
    return np.array(states), np.array(height_m)


@dataclass(frozen=True)
class Birds:
    """A share of the altitudes are `wild`: 50-600 m too high or too low."""

    gaits: tuple[Gait, ...]
    fly: Callable[[int, np.random.Generator], Flown]
    wild: float
    animals: int
    steps: int

    def simulate(self, rng: np.random.Generator) -> Tracked:
        animals = []
        for _ in range(self.animals):
            states, height_m = self.fly(self.steps, rng)
            path = Path(60, states, places(self.gaits, states, rng), height_m)
            count = len(height_m)
            wild_m = rng.choice([-1, 1], count) * rng.uniform(*_WILD_M, count)
            error_m = np.where(
                rng.random(count) < self.wild, wild_m, rng.normal(0, _HEIGHT_ERROR_M, count)
            )
            fixes = path.fixes(path.times_s, _PLACE_ERROR_M, rng)
            altitude_m = ground_m(*degrees(path.place_m)) + height_m + error_m
            animals.append((path, fixes.assign(height_above_msl=altitude_m.round(1))))
        return Tracked.of(animals)


def ground_m(longitude: np.ndarray, latitude: np.ndarray) -> np.ndarray:
    """Hills 60 m high and some 20 km apart."""
    return 40 + 30 * np.sin(24 * longitude) * np.sin(35 * latitude)


def write_ground(fixes: pd.DataFrame, path: pathlib.Path) -> pathlib.Path:
    """A GeoTIFF of the ground under these fixes."""
    east, north = (
        np.arange(it.min() - _MARGIN_DEGREES, it.max() + _MARGIN_DEGREES, _CELL_DEGREES)
        for it in (fixes["longitude"], fixes["latitude"])
    )
    corner = east[0] - _CELL_DEGREES / 2, north[-1] + _CELL_DEGREES / 2
    transform = rasterio.transform.from_origin(*corner, _CELL_DEGREES, _CELL_DEGREES)
    with rasterio.open(
        path, "w", "GTiff", len(east), len(north), 1, "EPSG:4326", transform, "float32"
    ) as raster:
        raster.write(ground_m(*np.meshgrid(east, north[::-1])), 1)
    return path
