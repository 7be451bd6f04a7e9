import numpy as np
import pandas as pd
import pytest

import tracks


@pytest.fixture
def read(tmp_path):
    def read(**latitudes):
        """A fix a day from 1 October."""
        parts = [
            pd.DataFrame({"animal": animal, "lon": 30.0, "lat": own}).assign(
                time=pd.date_range("2023-10-01 12:00", periods=len(own))
            )
            for animal, own in latitudes.items()
        ]
        pd.concat(parts).to_csv(tmp_path / "fixes.csv", index=False)
        dataset = tracks.read(tmp_path / "fixes.csv")
        return dataset.table.assign(season=dataset.covariates["season"])

    return read


def test_one_place_and_day_have_one_season_in_any_study(read):
    birds = {"south": np.linspace(2, -20, 30), "north": np.linspace(2, 20, 30)}
    for study in (birds, {"south": birds["south"]}):
        assert set(read(**study).groupby("animal")["season"].first()) == {"autumn"}


def test_each_hemisphere_has_its_own_seasons(read):
    fixes = read(elk=np.linspace(60, 61, 5), emu=np.linspace(-30, -31, 5))
    assert fixes["season"].tolist() == ["autumn"] * 5 + ["spring"] * 5


def test_crossing_the_equator_changes_the_season_but_ends_no_track(read):
    fixes = read(stork=np.linspace(20.25, -19.25, 80))
    assert fixes["season"].tolist() == ["autumn"] * 41 + ["spring"] * 20 + ["summer"] * 19
    assert fixes["track"].tolist() == ["2023-10-01 autumn"] * 61 + ["2023-12-01 summer"] * 19
