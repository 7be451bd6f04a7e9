"""Planar tracks drawn from a movement model, with wind, differences between animals and stays."""

import numpy as np
import pandas as pd

from tracks.settings import Frozen


class MovementTruth(Frozen):
    """Steps are gamma, and turns von Mises. A stay ends in any other state alike.

    `wind_effect` is on the log odds of leaving the slowest state, and `animal_sd` on those of every
    switch. With a `dwell_size`, neither applies. The young stay `young_factor` times as long in the
    fastest state.
    """

    step_mean_m: tuple[float, ...] = (20, 120, 600)
    step_sd_m: tuple[float, ...] = (15, 60, 250)
    turn_mean_rad: tuple[float, ...] = (3, 0.4, 0)
    turn_concentration: tuple[float, ...] = (0.6, 1.5, 8)
    mean_stay_steps: tuple[float, ...] = (10, 6, 8)
    wind_effect: float = 0
    animal_sd: float = 0
    dwell_size: float | None = None
    young_factor: float = 1


def simulate_walks(
    truth: MovementTruth, animals: int, steps: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Fixes a minute apart in UTM zone 32. `true_state` is that of the step from a fix."""
    parts = []
    for animal in range(animals):
        young = animal % 2 == 1
        wind = np.convolve(rng.normal(size=steps + 20), np.full(20, 20**-0.5), "valid")
        stays = np.array(truth.mean_stay_steps, float)
        stays[-1] *= truth.young_factor if young else 1
        path = _path(truth, stays, wind, rng)
        mean, sd = np.take(truth.step_mean_m, path), np.take(truth.step_sd_m, path)
        turns = rng.vonmises(
            np.take(truth.turn_mean_rad, path), np.take(truth.turn_concentration, path)
        )
        moves = rng.gamma((mean / sd) ** 2, sd**2 / mean) * np.exp(1j * turns.cumsum())
        places = 500_000 + 5_200_000j + moves.cumsum() - moves
        columns = {
            "animal": f"animal-{animal + 1:02}",
            "timestamp": pd.date_range("2022-05-01", periods=steps + 1, freq="min"),
            "x": places.real.round(3),
            "y": places.imag.round(3),
            "age": "young" if young else "adult",
            "wind": (5 + wind).round(2),
            "true_state": [f"state_{state + 1}" for state in path],
        }
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True)


def _path(
    truth: MovementTruth, stays: np.ndarray, wind: np.ndarray, rng: np.random.Generator
) -> list[int]:
    count = len(stays)
    path = [int(rng.integers(count))]
    if size := truth.dwell_size:
        while len(path) < len(wind):
            state = (path[-1] + int(rng.integers(1, count))) % count
            path += [state] * (1 + rng.negative_binomial(size, size / (size + stays[state] - 1)))
        return path[-len(wind) :]
    odds = (
        np.exp(rng.normal(0, truth.animal_sd, (count, count)))
        / ((stays - 1) * (count - 1))[:, None]
    )
    for gust, noise in zip(wind[1:], rng.gumbel(size=(len(wind) - 1, count)), strict=True):
        logs = np.log(odds[path[-1]]) + truth.wind_effect * gust * (path[-1] == 0)
        logs[path[-1]] = 0
        path.append(int((logs + noise).argmax()))
    return path
