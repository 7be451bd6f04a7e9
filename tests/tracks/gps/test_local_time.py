"""Local hours from positions, and the light from the sun."""

import json

import numpy as np
import pandas as pd
import pytest

import tracks
from tracks.gps.local_time import at_steps
from tracks.gps.sun import light_at, sun_elevation_deg

ATLANTA = (-84.417, 33.767)


def csv(times, longitude, latitude=47.0, **others):
    columns = {"animal": "a", "time": times, "longitude": longitude, "latitude": latitude}
    return pd.DataFrame(columns | others).to_csv(index=False)


def lights(times, longitude, latitude):
    instants = pd.Series(pd.to_datetime(times, utc=True))
    return light_at(instants, *(pd.Series(it, instants.index) for it in (longitude, latitude)))


# From the US Naval Observatory's tables for Atlanta, as PyEphem's manual and tests quote them.
@pytest.mark.parametrize(
    ("published", "before", "after"),
    [
        ("2009-09-06 06:50-04:00", "night", "twilight"),
        ("2009-09-06 07:15-04:00", "twilight", "day"),
        ("2009-09-06 19:56-04:00", "day", "twilight"),
        ("2009-09-06 20:21-04:00", "twilight", "night"),
        ("2007-02-11 07:26-05:00", "twilight", "day"),
        ("2007-02-11 18:18-05:00", "day", "twilight"),
        ("2007-06-11 05:26-05:00", "twilight", "day"),
        ("2007-06-11 19:48-05:00", "day", "twilight"),
        ("2007-11-03 06:58-05:00", "twilight", "day"),
        ("2007-11-03 17:44-05:00", "day", "twilight"),
    ],
)
def test_the_light_changes_within_a_minute_of_the_almanacs_time(published, before, after):
    times = pd.Timestamp(published) + pd.to_timedelta([-1, 1], "min")
    assert lights(times, *ATLANTA).tolist() == [before, after]


@pytest.mark.parametrize(
    ("day", "latitude", "expected"),
    [
        # At a solstice, the sun is 23.4° from the equator.
        ("2024-06-21", 69.6, {"day"}),
        ("2024-06-21", 63.0, {"day", "twilight"}),
        ("2024-12-21", 69.6, {"twilight", "night"}),
        ("2024-12-21", 78.2, {"night"}),
        ("2024-12-21", -77.8, {"day"}),
        ("2024-06-21", 90.0, {"day"}),
        ("2024-06-21", -90.0, {"night"}),
    ],
)
def test_polar_days_and_nights_last(day, latitude, expected):
    assert set(lights(pd.date_range(day, periods=144, freq="10min"), 19.0, latitude)) == expected


def test_at_the_pole_the_sun_stands_at_the_earths_tilt_and_sets_at_the_equinox():
    instants = pd.Series(pd.to_datetime(["2024-06-20 20:51Z", "2024-09-22 12:44Z"]))
    elevations = sun_elevation_deg(instants, pd.Series([0.0, 120]), pd.Series([90.0, 90]))
    np.testing.assert_allclose(elevations, [23.44, 0], atol=0.02)


@pytest.mark.parametrize(
    ("longitude", "offset", "date", "hour", "season"),
    [
        (151.2, "UTC+10", "2024-06-01", "6", "summer"),
        (-30.0, "UTC-2", "2024-05-31", "18", "spring"),
        (4.9, "UTC+0", "2024-05-31", "20", "spring"),
    ],
)
def test_hours_dates_and_seasons_are_local_and_instants_stay(
    read, longitude, offset, date, hour, season
):
    dataset = read(csv(["2024-05-31 20:30"], longitude))
    assert dataset.covariates.loc[0, ["date", "hour", "season"]].tolist() == [date, hour, season]
    assert dataset.table["time"][0] == pd.Timestamp("2024-05-31 20:30Z")
    assert dataset.table["track"][0] == f"{date} {season}"
    assert f"no daylight saving: {offset}." in " ".join(dataset.assumptions)


def test_daylight_saving_moves_no_hour_unless_a_zone_is_named(read):
    text = csv(["2024-03-30 11:00Z", "2024-03-31 11:00Z"], 13.4)
    assert read(text).covariates["hour"].tolist() == ["12", "12"]
    assert read(text, timezone="Europe/Berlin").covariates["hour"].tolist() == ["12", "13"]
    assert read(text, timezone="UTC").covariates["hour"].tolist() == ["11", "11"]


@pytest.mark.parametrize("longitudes", [[7.4, 7.6, 7.4, 7.6], [179.9, -179.9, 179.9, -179.9]])
def test_a_resident_keeps_one_clock_at_a_zones_edge_and_at_the_date_line(read, longitudes):
    dataset = read(csv(pd.date_range("2024-05-01 06:00", periods=4, freq="D"), longitudes))
    assert dataset.covariates["hour"].nunique() == 1
    assert set(pd.to_datetime(dataset.covariates["date"]).diff().dt.days[1:]) == {1}
    assert not dataset.clock_summary()["travels"]


def test_a_migrants_noon_stays_noon_across_the_pacific(read):
    east = np.arange(120, 271, 5)
    noons = pd.Timestamp("2024-09-02 12:30") + pd.to_timedelta(
        24 * np.arange(len(east)) - east / 15, "h"
    )
    dataset = read(csv(noons.round("s"), (east + 180) % 360 - 180))
    hours = dataset.covariates["hour"].astype(int)
    assert hours.between(11, 13).all()
    assert hours.mode()[0] == 12
    assert set(pd.to_datetime(dataset.covariates["date"]).diff().dt.days[1:]) == {1}
    assert set(dataset.covariates["light"]) == {"day"}
    assert "that of each place" in " ".join(dataset.assumptions)


def test_a_files_own_columns_stay_and_a_plane_has_no_sun(read):
    own = read(csv(["2024-05-01 23:00"], 150.0, Light="812", Hour="23"))
    assert set(own.covariates) == {"animal", "Light", "Hour", "year", "date", "season"}
    assert "the files' own 'Hour'" in " ".join(own.assumptions)
    plane = read("time,x,y\n2024-05-01 23:00,150,47", crs="planar")
    assert (plane.covariates["hour"][0], "light" in plane.covariates) == ("23", False)


def test_steps_that_share_a_fix_have_their_own_hours_and_light(read):
    dataset = read(csv(["2024-03-20 05:00", "2024-03-20 15:00"], 150.0, 0.0, den=["in", "out"]))
    steps = pd.DataFrame(
        {"fix": 0, "start": pd.date_range("2024-03-20 05:00Z", periods=3, freq="5h")}
    )
    columns = at_steps(dataset, steps).covariates
    assert columns[["den", "date", "hour", "light"]].to_numpy().tolist() == [
        ["in", "2024-03-20", "15", "day"],
        ["in", "2024-03-20", "20", "night"],
        ["in", "2024-03-21", "1", "night"],
    ]


def test_a_stored_dataset_keeps_its_clock_and_an_older_one_that_of_its_files(read, tmp_path):
    def opened():
        return tracks.load_dataset(lambda name: (tmp_path / name).open("rb"))

    text = csv(["2024-05-01 23:00"], 150.0, Year="1")
    tracks.save_dataset(dataset := read(text), tmp_path)
    assert (opened().clock, opened().derived) == (dataset.clock, dataset.derived)

    tracks.save_dataset(read(text, timezone="UTC"), tmp_path)
    facts = json.loads((tmp_path / "dataset.json").read_text()) | {"format": 3, "options": {}}
    del facts["clock"], facts["derived"]
    (tmp_path / "dataset.json").write_text(json.dumps(facts))
    steps = pd.DataFrame({"fix": [0], "start": pd.Timestamp("2024-05-02 01:00Z")})
    columns = at_steps(opened(), steps).covariates
    assert columns.loc[0, ["hour", "Year"]].tolist() == ["1", "1"]
