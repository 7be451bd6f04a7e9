import numpy as np
import pandas as pd
import pytest

from tests.tracks.shapes import said, shares
from tracks.errors import InputError

COUNT = 60
ROLL_OVER = pd.Timedelta(weeks=1024)


def moments(start="2024-05-01 10:00", count=COUNT, every_s=None):
    steps_s = (
        np.full(count, every_s) if every_s else np.random.default_rng(1).integers(20, 90, count)
    )
    return list(pd.Timestamp(start) + pd.to_timedelta(steps_s.cumsum(), unit="s"))


def table(layout, times, animal="x"):
    """Its cells are text, and the `time` or `start` is the second column."""
    names = ["abc"[row % 3] for row in range(len(times))]
    columns = {"time": times, "behaviour": names}
    if layout == "gps":
        columns = {"time": times, "lon": 8, "lat": 47 + np.arange(len(times)) / 1e5}
    elif layout == "bouts":
        ends = [*times[1:], times[-1] + pd.Timedelta("30s")]
        ends = [min(end, time + pd.Timedelta("90s")) for time, end in zip(times, ends, strict=True)]
        columns = {"start": times, "end": ends, "behaviour": names}
    elif layout == "durations":
        columns = {"start": times, "duration_s": 15, "behaviour": names}
    elif layout == "events":
        columns["behaviour"] = ["abc"[row // 2 % 3] for row in range(len(times))]
        columns["status"] = [("START", "STOP")[row % 2] for row in range(len(times))]
    elif layout in ("scans", "frames"):
        columns["behaviour"] = ["abc"[row // 4 % 3] for row in range(len(times))]
    return pd.DataFrame({"animal": animal, **columns}).astype(str)


def study(layout, start="2024-05-01 10:00", count=COUNT):
    return table(layout, moments(start, count, {"scans": 60, "frames": 1}.get(layout)))


def text(*tables):
    return pd.concat(tables).to_csv(index=False)


LAYOUTS = ["gps", "bouts", "durations", "events", "entries", "scans", "frames"]
SLIPS = [("2042", 30), ("2042", 0), ("2025", 30), ("2023", 59), ("2004", 0), ("0224", 30)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("year", "row"), SLIPS)
def test_a_mistyped_year_is_set_aside_and_named(read, layout, year, row):
    cells = study(layout)
    cells.iloc[row, 1] = year + cells.iloc[row, 1][4:]
    dataset = read(text(cells), timezone="Europe/Zurich")
    assert dataset.dropped["wild date"] == 1
    assert dataset.dropped_rows.query("reason == 'wild date'")["row"].tolist() == [row + 2]
    assert f"'{cells.iloc[row, 1]}' (file.csv row {row + 2})" in said(dataset)
    assert set(dataset.covariates["year"]) == {"2024"}
    if layout != "gps":
        assert max(shares(dataset).get(name, 0) for name in "abc") < 0.45


@pytest.mark.parametrize("date", ["2042-05", "2025-05", "2023-05", "2024-06", "1970-01", "2204-05"])
@pytest.mark.parametrize("row", [30, 59])
def test_a_wild_end_is_set_aside_and_its_time_is_not_observed(read, date, row):
    cells = study("bouts")
    cells.loc[row, "end"] = date + cells["end"][row][7:]
    dataset = read(text(cells))
    assert dataset.dropped == {"wild date": 1}
    assert cells["end"][row] in said(dataset)
    assert set(shares(dataset)) == set("abc")
    assert max(shares(dataset).values()) < 0.4


@pytest.mark.parametrize("year", ["2042", "0224", "3024"])
def test_a_slip_is_found_in_dates_with_the_day_first(read, year):
    times = [time.strftime("%d/%m/%Y %H:%M:%S.25") for time in moments("2024-05-21")]
    times[7] = times[7].replace("2024", year)
    assert read(text(study("entries").assign(time=times))).dropped == {"wild date": 1}


def test_three_bouts_are_enough_to_tell(read):
    cells = study("bouts", count=3)
    cells.loc[1, "end"] = cells["end"][1].replace("2024", "2042")
    assert read(text(cells)).dropped == {"wild date": 1}


@pytest.mark.parametrize("layout", ["gps", "entries"])
@pytest.mark.parametrize("year", ["2042", "2025", "2014"])
def test_sorting_the_file_does_not_hide_a_slip(read, layout, year):
    cells = study(layout)
    cells.loc[30, "time"] = cells["time"][30].replace("2024", year)
    assert read(text(cells.sort_values("time"))).dropped == {"wild date": 1}


@pytest.mark.parametrize("layout", ["gps", "entries"])
def test_a_slip_into_another_season_is_found(read, layout):
    cells = study(layout)
    cells.loc[30, "time"] = cells["time"][30].replace("2024", "2023")
    dataset = read(text(study(layout, "2023-05-02"), cells))
    assert dataset.dropped_rows["row"].tolist() == [COUNT + 32]


def test_a_slip_in_a_column_of_dates_is_named_with_its_time(read):
    cells = study("entries").assign(observation="o1")
    cells[["date", "time"]] = cells["time"].str.split(expand=True)
    cells.loc[59, "date"] = "2024-08-01"
    assert f"'2024-08-01 {cells['time'][59]}'" in said(read(text(cells)))


@pytest.mark.parametrize("layout", ["gps", "entries"])
@pytest.mark.parametrize(
    ("start", "reason"),
    [("1970-01-01", "clock not set"), ("1980-01-06", "clock not set"), ("2080-01-06", "wild date")],
)
def test_the_rows_after_a_reset_are_set_aside(read, layout, start, reason):
    dataset = read(text(study(layout), study(layout, start, 25)))
    assert dataset.dropped == {reason: 25}
    assert "and 20 more" in said(dataset)


def test_a_reset_is_found_among_a_spreadsheets_serials(read):
    cells = study("gps").assign(time=45413 + np.arange(COUNT) / 24)
    cells.loc[9, "time"] = 25569
    assert read(text(cells)).dropped == {"clock not set": 1}


@pytest.mark.parametrize("good", [10, 50])
def test_fixes_after_a_roll_over_are_set_aside(read, good):
    times = moments(every_s=3600)
    dataset = read(text(table("gps", times[:good] + [time - ROLL_OVER for time in times[good:]])))
    assert dataset.dropped == {"wild date": COUNT - good}
    assert set(dataset.covariates["year"]) == {"2024"}


def test_a_wild_date_does_not_make_a_later_file_replace_more(read_many):
    cells = study("gps")
    later = cells[20:30].copy()
    later.loc[25, "time"] = later["time"][25].replace("2024", "2042")
    dataset = read_many({"a.csv": text(cells[:26]), "b.csv": text(later)}, weekly=True)
    assert dataset.dropped == {"wild date": 1, "replaced by a later file": 6}


REAL = {
    "seasons a year apart": [("2022-05-01 10:00", 60), ("2023-05-01 10:00", 9), ("2024-05-01", 60)],
    "seasons in no order": [("2024-05-01 10:00", 60), ("2023-05-01 10:00", 8), ("2024-05-02", 60)],
    "a short visit months later": [("2024-05-01 10:00", 60), ("2024-11-01 10:00", 2)],
    "a few rows just a year later": [("2024-05-01 10:00", 60), ("2025-05-01 10:30", 2)],
    "a few rows after years": [("2019-05-01 10:00", 60), ("2024-08-11", 2)],
    "an old study and a new": [("1995-05-01 10:00", 8), ("2024-05-01 10:00", 60)],
}


@pytest.mark.parametrize("layout", ["gps", "bouts", "events", "entries", "scans"])
@pytest.mark.parametrize("case", REAL)
def test_real_silences_lose_nothing(read, layout, case):
    assert read(text(*(study(layout, *part) for part in REAL[case]))).dropped == {}


@pytest.mark.parametrize("order", ["forwards", "backwards", "shuffled"])
def test_sparse_tracks_lose_nothing(read, order):
    random = np.random.default_rng(2)
    tracks = []
    for animal in range(60):
        days = np.exp(random.normal(0, 2.5, random.integers(2, 40))).clip(0.01, 500).cumsum()
        times = (pd.Timestamp("2012-01-01") + pd.to_timedelta(days, unit="D")).round("s")
        tracks.append(table("gps", list(times), f"seal{animal}"))
    cells = pd.concat(tracks)
    orders = {
        "forwards": cells,
        "backwards": cells[::-1],
        "shuffled": cells.sample(frac=1, random_state=1),
    }
    assert read(text(orders[order])).dropped == {}


def test_a_winters_sleep_is_a_bout(read):
    autumn, spring = study("bouts", "2023-11-01 10:00"), study("bouts", "2024-04-01 11:00")
    sleep = {"animal": "x", "start": autumn["end"].iloc[-1], "end": spring["start"][0]}
    dataset = read(text(autumn, pd.DataFrame([sleep]).assign(behaviour="torpor"), spring))
    assert dataset.dropped == {}
    assert shares(dataset)["torpor"] > 0.99


def test_lives_of_many_years_are_kept(read):
    lives = [f"a{n},alive,2001-05-01 12:00,{2002 + n * n}-05-01 12:00\n" for n in range(5)]
    assert read("animal,behaviour,start,end\n" + "".join(lives)).dropped == {}


@pytest.mark.parametrize(
    ("row", "date"), [(59, "2024-06-01"), (0, "2024-04-01"), (59, "2024-05-11")]
)
def test_a_start_and_stop_that_a_slip_parts_are_set_aside(read, row, date):
    cells = study("events")
    cells.loc[row, "time"] = date + cells["time"][row][10:]
    dataset = read(text(cells))
    assert dataset.dropped == {"wild date": 2}
    assert f"'{cells['time'][row]}' (file.csv row {row + 2})" in said(dataset)
    assert dataset.table["duration_s"].max() < 300
    assert read(text(cells), keep_wild_dates=True).dropped == {}


@pytest.mark.parametrize(("row", "late"), [(59, "20D"), (10, "10D"), (59, "1D"), (10, "10D 5h")])
def test_an_end_that_is_days_late_is_set_aside(read, row, late):
    cells = study("bouts")
    cells.loc[row, "end"] = str(pd.Timestamp(cells["end"][row]) + pd.Timedelta(late))
    dataset = read(text(cells))
    assert dataset.dropped_rows["row"].tolist() == [row + 2]
    assert max(shares(dataset).values()) < 0.4


def test_a_long_bout_with_no_other_sign_stays_and_is_named(read):
    cells = study("bouts")
    cells.loc[59, "end"] = "2024-05-09 17:00:00"
    dataset = read(text(cells))
    assert dataset.dropped == {}
    assert "A bout of 'c' from file.csv row 61 lasts" in said(dataset)
    assert "times the usual" not in said(read(text(study("bouts"))))


def test_a_long_gap_is_named(read):
    dataset = read(text(study("bouts"), study("bouts", "2024-05-09 17:00", 1)))
    assert "A gap beside file.csv row 6" in said(dataset)


def test_a_last_bout_in_the_den_is_kept(read):
    starts = moments("2023-10-01", 49, every_s=3600)
    ends = [*starts[1:], starts[-1] + pd.DateOffset(months=4, minutes=30)]
    cells = table("entries", starts).rename(columns={"time": "start"}).assign(end=ends)
    cells.loc[48, "behaviour"] = "den"
    assert shares(read(text(cells)))["den"] > 0.98


@pytest.mark.parametrize(
    ("start", "animals", "count"), [("1999-08-25", "pqr", 4), ("2000-01-05", "p", 30)]
)
def test_a_real_season_at_a_clocks_origin_is_kept(read, start, animals, count):
    early = [table("gps", moments(start, count), animal) for animal in animals]
    assert read(text(*early, study("gps", "2002-05-01"))).dropped == {}


def test_several_tags_that_reset_are_no_season(read):
    times = moments() + moments("2000-01-01", 25)
    dataset = read(text(table("gps", times, "p"), table("gps", times, "q")))
    assert dataset.dropped == {"clock not set": 50}


def test_a_visit_to_several_animals_a_year_later_is_kept(read):
    times = [*moments("2022-05-01 10:00"), pd.Timestamp("2023-05-01 10:10")]
    one, other = (table("entries", times, animal) for animal in "pq")
    assert read(text(one)).dropped == {"wild date": 1}
    assert read(text(one, other)).dropped == {}


@pytest.mark.parametrize("layout", ["gps", "bouts", "entries"])
@pytest.mark.parametrize("start", ["1970-01-01", "2080-01-06"])
def test_wild_dates_can_be_kept(read, layout, start):
    cells = text(study(layout), study(layout, start, 25))
    assert "--keep-wild-dates" in said(read(cells))
    dataset = read(cells, keep_wild_dates=True)
    assert dataset.dropped == {}
    assert "25 rows are kept, as chosen" in said(dataset)


@pytest.mark.parametrize("column", ["start", "end"])
def test_an_impossible_year_cannot_be_kept(read, column):
    cells = study("bouts")
    cells.loc[30, column] = cells[column][30].replace("2024", "3024")
    with pytest.raises(InputError, match="is no time"):
        read(text(cells), keep_wild_dates=True)
