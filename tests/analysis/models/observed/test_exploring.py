import numpy as np
import pandas as pd
import pytest

import tracks
from analysis.models.observed.overview import explore
from analysis.models.observed.raters import rater_agreement


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "data.csv").write_text(text)
        return tracks.read(tmp_path / "data.csv", options=tracks.ReadOptions(**options))

    return read


def test_a_bout_counts_in_each_local_hour_that_it_touches(read):
    text = (
        "animal,start,end,behaviour\na,2024-05-01 09:30,2024-05-01 11:15,rest\n"
        "a,2024-05-01 11:15,2024-05-01 12:00,walk\n"
    )
    budget = explore(read(text, timezone="Asia/Kolkata")).tables["budget"]
    shares = budget.query("group == 'hour of the day' and state == 'rest'").set_index("level")[
        "share"
    ]
    assert shares.to_dict() == {"9": 1, "10": 1, "11": 0.25}


def test_tracks_are_described_by_speed_and_their_gaps_do_not_count(read):
    minutes, north_m = [0, 1, 2, 3, 4, 59], np.array([0, 0, 0, 0, 600, 600])
    rows = "".join(
        f"2024-05-01 10:{at:02},8,{47 + it / 111_200}\n"
        for at, it in zip(minutes, north_m, strict=True)
    )
    budget = explore(read("time,lon,lat\n" + rows)).tables["budget"].query("group == 'all'")
    assert dict(zip(budget["state"], budget["share"], strict=True)) == {
        "under 0.1 m/s": 0.75,
        "5 m/s or more": 0.25,
    }


def test_a_column_of_coordinates_never_becomes_a_group(read):
    rows = "".join(
        f"{name},{at},{'xy'[at % 2]},{nest},{nest}\n"
        for name, nest in zip("abc", [47.1, 47.1, 46.2], strict=True)
        for at in range(4)
    )
    groups = explore(
        read("animal,time,behaviour,nest_latitude,dose\n" + rows, kind="ethogram")
    ).tables["budget"]["group"]
    assert {"nest_latitude", "dose"} & set(groups) == {"dose"}


def test_kappa_is_that_of_the_scorings_second_by_second(read):
    rng, rows, scored = np.random.default_rng(0), [], {}
    first = rng.choice(["a", "b", "c"], 20)
    for rater in ("first", "second"):
        starts = np.r_[0, np.arange(20, 400, 20) + rng.integers(-6, 7, 19), 400]
        names = np.where(rng.random(20) < 0.3 * (rater == "second"), "a", first)
        scored[rater] = np.repeat(names, np.diff(starts))
        rows += [
            f"x,1,{rater},{start},{end},{name}"
            for start, end, name in zip(starts, starts[1:], names, strict=False)
        ]
    dataset = read("\n".join(["animal,observation,rater,start,end,behaviour", *rows]), rater="all")
    table = rater_agreement(dataset).set_index("behaviour")
    for name in "abc":
        one, other = (pd.Series(it == name) for it in scored.values())
        chance = one.mean() * other.mean() + (~one).mean() * (~other).mean()
        assert table["kappa"][name] == pytest.approx(
            ((one == other).mean() - chance) / (1 - chance)
        )
        assert table["overlap"][name] == pytest.approx((one & other).sum() / (one | other).sum())


@pytest.mark.parametrize("whole", ["first", "third"])
def test_a_scoring_that_was_split_in_two_files_counts_as_one(read, whole):
    bouts = [(10 * at, 10 * at + 8, "abcd"[at % 4]) for at in range(40)]
    rows = [f"x,{whole}.csv,{whole},{start},{end},{name}" for start, end, name in bouts]
    rows += [
        f"x,second{'2' * (name in 'cd')}.csv,second,{start},{end},{name}"
        for start, end, name in bouts
    ]
    dataset = read("\n".join(["animal,observation,rater,start,end,behaviour", *rows]), rater="all")
    assert rater_agreement(dataset)["kappa"].tolist() == pytest.approx([1] * 4)
