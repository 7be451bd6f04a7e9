"""Gannets that forage from the Bass Rock, as an example of a colony.

Birds commute to a patch, search and sit on the water there, and come home. They search higher than
they travel, and females go further than males.
"""

import numpy as np
import pandas as pd
import pyproj

from tracks.settings import Frozen

_NEST, _SITTING, _SEARCHING, _TRAVELLING = "nest", "sitting", "searching", "travelling"


class ColonyTruth(Frozen):
    """Places are in km east and north of the `colony`."""

    colony: tuple[float, float] = (-2.641, 56.078)
    step_s: int = 180
    patches_km: dict[str, tuple[tuple[float, float], ...]] = {
        "male": ((38, 30), (52, 4)),
        "female": ((62, 62), (98, 18)),
    }
    sites_km: dict[str, tuple[float, float, float, float]] = {
        "Inner Bank": (30, 22, 44, 36),
        "Outer Bank": (66, 4, 82, 18),
    }
    speed_m_s: dict[str, float] = {_SITTING: 0.25, _SEARCHING: 4, _TRAVELLING: 15}
    median_height_m: dict[str, float] = {_SEARCHING: 27, _TRAVELLING: 12}


def _projection(truth: ColonyTruth) -> pyproj.Proj:
    return pyproj.Proj(proj="aeqd", ellps="WGS84", lon_0=truth.colony[0], lat_0=truth.colony[1])


def _trip(
    truth: ColonyTruth, nest: complex, patch: complex, rng: np.random.Generator
) -> list[tuple[complex, str]]:
    """Each fix's place in metres, and the state of the step from it."""
    fixes, place, heading = [], nest, 0.0

    def step(state: str, shape: float) -> None:
        nonlocal place
        fixes.append((place, state))
        metres = truth.speed_m_s[state] * truth.step_s * rng.gamma(shape, 1 / shape)
        place += metres * np.exp(1j * heading)

    def travel_to(goal: complex) -> None:
        nonlocal heading
        veer = rng.normal(0, 0.25)
        while abs(goal - place) > 0.8 * truth.speed_m_s[_TRAVELLING] * truth.step_s:
            veer = 0.8 * veer + rng.normal(0, 0.15)
            heading = float(np.angle(goal - place)) + veer
            step(_TRAVELLING, 30)

    travel_to(patch)
    for _ in range(rng.integers(4, 8)):
        for _ in range(1 + rng.geometric(1 / 14)):
            is_astray = abs(patch - place) > 6000
            heading = (float(np.angle(patch - place)) if is_astray else heading) + rng.normal(
                0, 1.3
            )
            step(_SEARCHING, 3)
        for _ in range(1 + rng.geometric(1 / 10)):
            heading += rng.normal(0, 0.6)
            step(_SITTING, 4)
    travel_to(nest)
    return [*fixes, (place, _TRAVELLING)]


def simulate_gannets(
    truth: ColonyTruth, birds: int, trips: int, rng: np.random.Generator
) -> pd.DataFrame:
    """`true_state` is the state of the step that starts at a fix."""
    tables = []
    for bird in range(birds):
        sex, nest = list(truth.patches_km)[bird % 2], complex(*rng.normal(0, 30, 2))
        fixes = [(nest, _NEST)] * 20
        for _ in range(trips):
            patch = 1000 * complex(*rng.choice(truth.patches_km[sex]) + rng.normal(0, 5, 2))
            fixes += _trip(truth, nest, patch, rng) + [(nest, _NEST)] * int(rng.integers(30, 60))
        places, states = map(np.array, zip(*fixes, strict=True))
        east, north = np.array([places.real, places.imag]) + rng.normal(0, 6, (2, len(fixes)))
        longitude, latitude = _projection(truth)(east, north, inverse=True)
        heights = pd.Series(states).map(truth.median_height_m).fillna(0)
        heights = heights * rng.lognormal(0, 0.55, len(fixes)) + rng.normal(0, 1, len(fixes))
        start = pd.Timestamp("2023-07-03 04:00") + pd.Timedelta(minutes=40 * bird)
        columns = {
            "bird": f"gannet-{bird + 1:02}",
            "timestamp": start + pd.to_timedelta(truth.step_s * np.arange(len(fixes)), unit="s"),
            "longitude": longitude.round(6),
            "latitude": latitude.round(6),
            "height_above_ground": heights.round(1),
        }
        tables.append(pd.DataFrame(columns | {"sex": sex, "true_state": states}))
    return pd.concat(tables, ignore_index=True)


def sites_of(truth: ColonyTruth) -> dict[str, object]:
    """Two made-up wind farms, as GeoJSON."""
    features = []
    for name, (west, south, east, north) in truth.sites_km.items():
        corners = 1000 * np.array(
            [[west, east, east, west, west], [south, south, north, north, south]]
        )
        ring = (
            np.transpose(_projection(truth)(corners[0], corners[1], inverse=True)).round(4).tolist()
        )
        shape = {"type": "Polygon", "coordinates": [ring]}
        features.append({"type": "Feature", "properties": {"name": name}, "geometry": shape})
    return {"type": "FeatureCollection", "features": features}
