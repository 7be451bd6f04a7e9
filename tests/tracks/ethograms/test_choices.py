import pytest

from tests.tracks.shapes import bouts, budget, said
from tracks import InputError
from tracks.reading.options import parse_options


def log(*entries):
    return "time,behaviour\n" + "".join(f"{entry.replace(' ', ',', 1)}\n" for entry in entries)


def test_spellings_merge_by_themselves_and_the_account_says_so(read):
    dataset = read(log("0 dust bath", "2 walk", "3 Dust  Bath", "7 walk", "8 dust bath"))
    assert budget(dataset)["dust bath"] == (3, 6)
    assert "'Dust  Bath' as 'dust bath'" in said(dataset)


def test_renaming_merges_neighbours_into_one_bout(read):
    dataset = read(log("0 Tier 2 (a)", "2 Tier 2 (b)", "5 nest"), rename=["tier 2*=lower", "x=y"])
    assert bouts(dataset)[0] == ("lower", 5, "nest")
    assert "No behaviour is called 'x'" in said(dataset)


def test_a_false_record_is_left_out_as_if_never_made(read):
    dataset = read("time,zone,ok\n0,a,1\n2,b,0.0\n5,c,1\n", leave_out="OK=0")
    assert (bouts(dataset)[0], dataset.dropped) == (("a", 5, "c"), {"left out by ok": 1})


def test_leaving_out_a_behaviour_does_not_lengthen_or_link_its_neighbours(read):
    assert bouts(read(log("0 a", "2 b", "5 c"), leave_out="behaviour=b"))[0] == (
        "a",
        2,
        "(uncoded)",
    )
    text = "behaviour,duration,ok\na,2,1\nb,3,0\nc,1,1\n"
    assert bouts(read(text, leave_out="ok=0"))[0] == ("a", 2, "cut off")


FLICKER = log("0 a", "10 b", "10.5 a", "20 c", "21 b", "30 a")


def test_a_minimum_bout_gives_flicker_to_the_bout_before(read):
    dataset = read(FLICKER, min_bout="2s")
    assert bouts(dataset) == [("a", 21, "b"), ("b", 9, "a"), ("a", 0, "cut off")]
    assert dataset.dropped == {"shorter than the minimum bout": 2}


def test_a_minimum_for_one_behaviour_spares_the_others(read):
    assert bouts(read(FLICKER, min_bout="b=2s"))[:2] == [("a", 20, "c"), ("c", 1, "b")]


def test_a_lone_short_bout_becomes_uncoded_time(read):
    assert budget(read("behaviour,start,end\na,0,5\nb,10,10.2\na,20,25\n", min_bout="1")) == {
        "a": (2, 10)
    }


def test_reentries_are_transitions_only_when_asked(read):
    text = log("0 a", "2 a", "5 b")
    assert bouts(read(text))[0] == ("a", 5, "b")
    assert bouts(read(text, keep_reentries=True))[:2] == [("a", 2, "a"), ("a", 3, "b")]


def test_time_out_of_sight_is_never_a_transition(read):
    dataset = read(log("0 a", "2 Not visible", "5 b", "6 box", "8 a"), out_of_sight="box")
    assert [bout[2] for bout in bouts(dataset)] == ["cut off"] * 3
    assert not dataset.table["start_known"][dataset.table["kind"] == "state"].any()


def test_uncoded_time_can_be_named(read):
    dataset = read("behaviour,start,end\na,0,5\na,8.5,10\n", uncoded_as="other")
    assert bouts(dataset) == [("a", 5, "other"), ("other", 3.5, "a"), ("a", 1.5, "cut off")]


def test_the_tolerance_between_bouts_can_be_widened(read):
    text = "behaviour,start,end\na,0,5\nb,5.4,10\n"
    assert [bouts(read(text, join_within=gap))[0][2] for gap in (None, "0.5s")] == [
        "(uncoded)",
        "b",
    ]


def test_a_wait_over_the_longest_stay_is_a_pause(read):
    dataset = read(log("0 a", "5 b", "900.5 a", "905 b"), max_stay="10min", uncoded_as="other")
    assert bouts(dataset)[:3] == [("a", 5, "b"), ("b", 0, "cut off"), ("a", 4.5, "b")]


def test_daily_windows_follow_the_local_clock_across_midnight(read):
    text = log("2024-03-30T15:00Z a", "2024-03-31T01:30Z b", "2024-03-31T09:00Z a")
    dataset = read(text, window="dark=18:00-06:00", timezone="Europe/Zurich", max_stay="1d")
    # The clocks go forward that night, so it lasts eleven hours.
    assert bouts(dataset) == [("a", 8.5 * 3600, "b"), ("b", 2.5 * 3600, "cut off")]
    assert dataset.table["start_known"].tolist() == [False, True]
    assert set(dataset.covariates["window"]) == {"dark"}
    assert dataset.dropped == {"outside the windows": 1}


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"window": ["0-10", "5-20"]}, "overlap"),
        ({"window": ["22:00-06:00", "05:00-07:00"]}, "overlap"),
        ({"window": "night"}, "not a window"),
        ({"rename": "a"}, "cannot be understood"),
        ({"min_bout": "short"}, "not a length of time"),
        ({"since": "1 May"}, "not a date"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(choices, cause):
    with pytest.raises(InputError, match=cause):
        parse_options(choices)
