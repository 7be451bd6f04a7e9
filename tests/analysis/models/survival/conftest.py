import numpy as np
import pytest

import tracks
from analysis.models.survival.simulation import HENS, simulate_hens


@pytest.fixture(scope="session")
def few_hens(tmp_path_factory):
    rng = np.random.default_rng(5)
    table = simulate_hens(HENS, pens=2, hens_in_a_pen=3, days=2, rng=rng)
    path = tmp_path_factory.mktemp("hens") / "hens.csv"
    table.assign(wind=rng.integers(1, 4, len(table))).to_csv(path, index=False)
    return tracks.read(path)
