"""The files that are timed. Each is a function from a folder and a seed to a path."""

import numpy as np

from analysis import simulation
from analysis.models.movement.simulation import MovementTruth, simulate_walks
from analysis.models.survival.simulation import HENS
from benchmarks.measuring import SHARED

_STEPS_OF_AN_ANIMAL, _FEWEST_ANIMALS, _MOST_ANIMALS = 5000, 5, 100
# About the steps that the script for hmmTMB starts from.
_WALKERS = {"step_mean_m": (20, 200, 1000), "step_sd_m": (15, 120, 400)}


def shared(name):
    return lambda folder, seed: SHARED / "data" / name


def _written(name, make):
    def write(folder, seed):
        if not (path := folder / f"{name}-{seed}.csv").exists():
            make(seed).to_csv(path, index=False)
        return path

    return write


def walks(steps, **changes):
    """With the column `ID`, which is hmmTMB's name for the animal."""
    animals = int(np.clip(steps // _STEPS_OF_AN_ANIMAL, _FEWEST_ANIMALS, _MOST_ANIMALS))

    def make(seed):
        truth, rng = MovementTruth(**_WALKERS | changes), np.random.default_rng(seed)
        table = simulate_walks(truth, animals, steps // animals, rng)
        return table.rename(columns={"animal": "ID"})

    return _written("-".join(["walks", str(steps), *changes]), make)


def hens(name, truth=HENS, **sizes):
    return _written(name, lambda seed: simulation.hens(seed, truth=truth, **sizes).table)


def example(name):
    return _written(f"small-{name}", lambda seed: simulation.EXAMPLES[name](seed).table)


def ferrets():
    return _written("ferrets", lambda seed: simulation.ferrets(seed).table)
