import json

import numpy as np
import pandas as pd
import pytest

import tracks
from tests.tracks.shapes import bouts, said, shares
from tracks.ethograms.budgets import in_channel

UNCODED = "(uncoded)"


def run_of(names, start=0.0, length=4.0, gap=6.0, **columns):
    starts = start + np.arange(len(names)) * (length + gap)
    return pd.DataFrame(
        {"behaviour": list(names), "start": starts, "end": starts + length, **columns}
    )


def on_the_clock(table):
    noon = pd.Timestamp("2024-05-01 12:00")
    times = {name: noon + pd.to_timedelta(table[name], unit="s") for name in ("start", "end")}
    return table.assign(**times)


def text(*tables):
    return pd.concat(tables).to_csv(index=False)


def states(dataset, name):
    return dataset.table[dataset.table["behaviour"] == name]


SPARSE = text(run_of("a" * 10))
SLIPS = text(run_of("abcabbcabcab", length=10, gap=0.6))
NIGHTS = text(
    *(on_the_clock(run_of("ab" * 5, day * 86400, animal="x")) for day in range(3)),
    *(on_the_clock(run_of("v", day * 86400 + 40, length=4, animal="x")) for day in (0, 2)),
)
TURNS = text(
    run_of("a" * 6, animal="x", session="s"), run_of("a" * 6, 600, animal="y", session="s")
)
TOGETHER = text(
    run_of("aa", animal="x", session="s"), run_of("a", 5, length=2, animal="y", session="s")
)
HIDDEN = text(
    run_of(["lie", "stand", "out of sight", "lie"], length=100, gap=0, animal="x"),
    run_of(["call"], 10, length=30, animal="x"),
    run_of(["lie", "stand"], length=100, gap=0, animal="y"),
)
FALSE_ROW = text(run_of("abcab", gap=0, valid=[1, 1, 0, 1, 1]))
STATED = "behaviour,start,end,next\na,0,5,b\na,20,25,\nb,40,45,a\n"
FLAGGED = "behaviour,start,end,censored\na,0,5,0\na,20,25,1\nb,40,45,0\n"
FRAMES = "frame,behaviour\n" + "".join(
    f"{at},{name.strip()}\n" for at, name in enumerate("aa  bb....aab") if name != "."
)


def test_every_stop_is_an_event_and_shares_are_of_all_the_time(read):
    dataset = read(SPARSE)
    assert bouts(dataset) == [("a", 4, UNCODED), (UNCODED, 6, "a")] * 9 + [("a", 4, "cut off")]
    assert shares(dataset)["a"] == pytest.approx(40 / 94, abs=1e-6)
    assert shares(read(SPARSE, denominator="coded")) == {"a": 1}


def test_gaps_censor_when_asked(read):
    dataset = read(SPARSE, censor_at_gaps=True)
    assert (bouts(dataset), shares(dataset)) == ([("a", 4, "cut off")] * 10, {"a": 1})
    with pytest.raises(ValueError, match="Choose one"):
        read(SPARSE, censor_at_gaps=True, uncoded_as="other")


def test_among_lone_bouts_one_that_is_coded_anew_at_once_has_ended(read):
    coded = states(read(text(run_of("aaa"), run_of("aa", 24.05))), "a")
    assert coded["next"].tolist()[:-1] == [UNCODED] * 4
    assert coded["start_known"].all()


def test_slips_of_the_keys_join_an_exhaustive_ethogram(read):
    dataset = read(SLIPS)
    assert "".join(dataset.table["behaviour"]) == "abcabcabcab"
    assert "".join(dataset.table["next"].dropna()) == "bcabcabcab"
    assert dataset.table["duration_s"].tolist() == [10] * 4 + [20.6] + [10] * 6
    assert "11 gaps of under 2 s" in said(dataset)
    assert len(states(read(SLIPS, join_within="0.1s"), UNCODED)) == 11


def test_short_gaps_between_short_bouts_of_one_behaviour_are_real(read):
    assert len(states(read(text(run_of("a" * 12, length=10, gap=0.6))), UNCODED)) == 11


def test_a_night_is_a_pause_in_every_channel(read):
    dataset = read(NIGHTS)
    assert shares(in_channel(dataset, "a"))[UNCODED] == pytest.approx(54 / 94, abs=1e-6)
    assert shares(in_channel(dataset, "v"))["v"] == pytest.approx(8 / (3 * 94), abs=1e-6)
    assert states(dataset, "b")["next"].isna().sum() == 3
    assert states(read(NIGHTS, max_stay="2d"), UNCODED)["duration_s"].max() > 86000


def test_a_quiet_spell_is_no_pause_while_other_animals_are_coded(read):
    sleeper = pd.concat([run_of("aaa", gap=56), run_of("aaa", 7300, gap=56)]).assign(animal="x")
    others = [run_of("a" * 130, at, gap=56, animal=name) for at, name in [(9, "y"), (19, "z")]]
    assert "uncoded" not in set(read(text(*map(on_the_clock, [sleeper, *others]))).table["kind"])


def test_an_animal_is_not_watched_in_anothers_turn(read):
    assert shares(read(TURNS))["a"] == pytest.approx(24 / 54, abs=1e-6)


def test_time_before_the_first_bout_and_after_the_last_counts_but_is_not_whole(read):
    dataset = read(TOGETHER)
    own = dataset.where(dataset.table["animal"] == "y")
    assert bouts(own) == [(UNCODED, 5, "a"), ("a", 2, UNCODED), (UNCODED, 7, "cut off")]
    assert own.table["start_known"].tolist() == [False, True, True]


def test_a_channel_counts_all_animals_and_only_their_time_in_sight(read):
    assert shares(in_channel(read(HIDDEN), "call"))["call"] == pytest.approx(30 / 500)


def test_leaving_out_time_out_of_sight_makes_no_state_of_it(read):
    dataset = read(HIDDEN, leave_out="behaviour=out of sight")
    assert UNCODED not in shares(in_channel(dataset, "lie"))


def test_rows_that_are_left_out_are_time_not_observed(read):
    expected = [("a", 4, "b"), ("b", 4, "cut off")] * 2
    assert bouts(read(FALSE_ROW, leave_out="valid=0")) == expected
    assert bouts(read(FALSE_ROW.replace("c,8.0,", "c,,"))) == expected


def test_a_false_bout_among_lone_ones_leaves_uncoded_time(read):
    dataset = read(text(run_of("aaaaa", valid=[1, 1, 0, 1, 1])), leave_out="valid=0")
    assert shares(dataset)["a"] == pytest.approx(16 / 44, abs=1e-6)


def test_what_the_file_says_of_a_bouts_end_is_believed(read):
    assert bouts(read(STATED)) == [("a", 5, "b"), ("a", 5, "cut off"), ("b", 5, "a")]
    assert bouts(read(FLAGGED))[:3] == [("a", 5, UNCODED), (UNCODED, 15, "a"), ("a", 5, "cut off")]
    assert len(states(read(FLAGGED), UNCODED)) == 1


def test_blank_frames_are_a_state_and_missing_frames_a_pause(read):
    expected = [("a", 2, UNCODED), (UNCODED, 2, "b"), ("b", 2, "cut off"), ("a", 2, "b")]
    assert bouts(read(FRAMES, frame_rate=1))[:4] == expected


def test_a_window_cuts_uncoded_time_like_any_state(read):
    dataset = read(SPARSE, window="6-17")
    assert bouts(dataset) == [(UNCODED, 4, "a"), ("a", 4, UNCODED), (UNCODED, 3, "cut off")]
    assert not dataset.table["start_known"][0]


def stored_in_format_1(dataset, folder):
    """Format 1 holds what `censor_at_gaps` reads, with neither that option nor kinds."""
    tracks.save_dataset(dataset, folder)
    facts = json.loads((folder / "dataset.json").read_text()) | {"format": 1}
    del facts["column_kinds"], facts["other_parts"], facts["options"]["censor_at_gaps"]
    (folder / "dataset.json").write_text(json.dumps(facts))
    return tracks.load_dataset(lambda name: (folder / name).open("rb"))


@pytest.mark.parametrize(
    ("content", "options"),
    [
        *((content, {}) for content in (SPARSE, SLIPS, NIGHTS, TURNS, TOGETHER, HIDDEN, STATED)),
        (SPARSE, {"window": ["6-17", "17-42"]}),
        (FALSE_ROW, {"leave_out": "valid=0"}),
        (FRAMES, {"frame_rate": 1}),
        ("behaviour\na\na\n\n\nb\nb\na\n", {"frame_rate": 1}),
        ("time,zone\n0,a\n4,\n9,b\n900,a\n905,b\n", {"max_stay": "10min"}),
    ],
    ids=lambda value: "" if isinstance(value, str) else ",".join(value),
)
def test_a_dataset_of_format_1_loads_as_it_would_be_read_afresh(read, tmp_path, content, options):
    loaded = stored_in_format_1(read(content, censor_at_gaps=True, **options), tmp_path / "stored")
    fresh = read(content, **options)
    pd.testing.assert_frame_equal(loaded.table, fresh.table)
    pd.testing.assert_frame_equal(loaded.covariates, fresh.covariates)
    assert loaded.column_kinds == fresh.column_kinds


def test_format_1_invents_no_events_where_it_lost_the_censoring(read, tmp_path):
    loaded = stored_in_format_1(read(FLAGGED, censor_at_gaps=True), tmp_path / "stored")
    assert loaded.table["next"].isna().all()
    assert "Read the files again" in said(loaded)
