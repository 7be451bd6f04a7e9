import pandas as pd
import pytest

import tracks
from analysis.sharing.columns import unsafe_columns


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    path = tmp_path_factory.mktemp("places") / "track.csv"
    rows = [f"a,2024-05-01 10:0{n},6.58{n},53.00{n}" for n in range(5)]
    path.write_text("\n".join(["animal,time,lon,lat", *rows]))
    return tracks.read(path)


def is_unsafe(dataset, name, levels, asked):
    columns = {name: pd.Series(levels, dtype=str, name=name)}
    return name in unsafe_columns(dataset, columns, {name} if asked else set())


@pytest.mark.parametrize("asked", [False, True])
@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("nest_location", ["53.00777 N 6.58056 E", "unknown"]),
        ("deploy-on-latitude", ["53", "54"]),
        ("treatment", ["N53.00777 E6.58056", "N53.1 E6.6"]),
        ("stage", ["53°00'28\"N 6°34'50\"E"]),
        ("dep1", ["53.01", "53.02"]),
        ("cage", ["32U 337681 5875924"]),
        ("ref", ["TQ3080", "TQ3181"]),
        ("cell", ["u1kw3hn", "u1kw9p2"]),
        ("code", ["9F582H5J+46"]),
        ("n", ["5875924", "5875111"]),
    ],
)
def test_what_may_be_a_place_is_withheld(dataset, name, levels, asked):
    assert is_unsafe(dataset, name, levels, asked)


@pytest.mark.parametrize("name", ["colony", "locality", "comments", "w3w"])
def test_words_of_unknown_meaning_leave_only_if_asked_for(dataset, name):
    levels = ["Schiermonnikoog", "filled.count.soap"]
    assert is_unsafe(dataset, name, levels, asked=False)
    assert not is_unsafe(dataset, name, levels, asked=True)


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        ("animal-sex", ["f", "m"]),
        ("diet", ["high protein", "control"]),
        ("pen", ["pen-01", "pen-12"]),
        ("dose", ["0.25", "1000"]),
        ("temperature", ["6.5812", "7.1293"]),
        ("year", ["2023", "2024"]),
        ("date", ["2024-05-01", "2024-05-02"]),
        ("hour", ["0", "23"]),
        ("season", ["spring", "autumn"]),
        ("site", ["A", "B"]),
    ],
)
def test_ordinary_columns_leave(dataset, name, levels):
    assert not is_unsafe(dataset, name, levels, asked=False)
