"""Seals that leave Kerguelen and forage on their way, as an example of what Argos sees."""

import numpy as np
import pandas as pd

from tracks.gps.geodesy import WGS84
from tracks.settings import DAY_S, Frozen

_TICK_S = 900


class SealsTruth(Frozen):
    """Pairs are for travel and for foraging. A class has its share of fixes, and its SD in km."""

    beach: tuple[float, float] = (70.62, -49.42)
    days: int = 20
    fixes_a_day: int = 14
    speed_m_s: tuple[float, float] = (1.1, 0.3)
    turn_sd_rad: tuple[float, float] = (0.06, 0.6)
    stay_days: tuple[float, float] = (2.5, 2.5)
    classes: dict[str, tuple[float, float]] = {
        "3": (0.05, 0.3),
        "2": (0.1, 0.6),
        "1": (0.15, 1.2),
        "0": (0.1, 4),
        "A": (0.25, 3),
        "B": (0.35, 6),
    }


def _path(truth: SealsTruth, bearing: float, rng: np.random.Generator) -> pd.DataFrame:
    ticks = int(truth.days * DAY_S / _TICK_S)
    stays = rng.gamma(5, np.tile(truth.stay_days, truth.days) / 5 * DAY_S / _TICK_S).astype(int)
    places, veer = [truth.beach], 0.0
    for state in np.repeat(np.arange(len(stays)) % 2, stays)[: ticks - 1]:
        veer = (veer + rng.normal(0, truth.turn_sd_rad[state]) + np.pi) % (2 * np.pi) - np.pi
        veer *= 1 if state else 0.98
        metres = truth.speed_m_s[state] * _TICK_S * rng.gamma(8, 1 / 8)
        places.append(WGS84.fwd(*places[-1], bearing + np.degrees(veer), metres)[:2])
    return pd.DataFrame(places, columns=["lon", "lat"])


def simulate_seals(truth: SealsTruth, seals: int, rng: np.random.Generator) -> pd.DataFrame:
    tables = []
    for seal, bearing in enumerate(np.linspace(50, 160, seals)):
        path, count = _path(truth, bearing, rng), truth.days * truth.fixes_a_day
        seen = path.iloc[np.sort(rng.choice(len(path), count, replace=False))]
        shares, sds_km = np.transpose(list(truth.classes.values()))
        grades = rng.choice(len(shares), count, p=shares)
        east_m, north_m = 1000 * sds_km[grades] * rng.standard_t(3, (2, count))
        towards, off_m = np.degrees(np.arctan2(east_m, north_m)), np.hypot(east_m, north_m)
        longitude, latitude, _ = WGS84.fwd(seen["lon"], seen["lat"], towards, off_m)
        columns = {
            "id": f"seal-{seal + 1}",
            "date": pd.Timestamp("2023-01-20") + pd.to_timedelta(seen.index * _TICK_S, unit="s"),
            "lc": np.array(list(truth.classes))[grades],
            "lon": np.round(longitude, 4),
            "lat": np.round(latitude, 4),
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
