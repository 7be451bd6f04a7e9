import pytest

import tracks
from tests.tracks.shapes import bouts, budget, said
from tracks.ethograms.budgets import in_channel

TWO_CHANNELS = "behaviour,start,end\nrest,0,10\nwalk,10,14.5\nrest,14.5,30\nwag,8,12\ndroop,12,20\n"


def test_overlapping_states_go_into_channels_with_their_own_transitions(read):
    dataset = read(TWO_CHANNELS)
    assert tracks.summarise(dataset)["channels"] == {"1": ["rest", "walk"], "2": ["droop", "wag"]}
    assert [bout[::2] for bout in bouts(in_channel(dataset, None))[:2]] == [
        ("rest", "walk"),
        ("walk", "rest"),
    ]
    assert bouts(in_channel(dataset, "wag"))[1:3] == [
        ("wag", 4, "droop"),
        ("droop", 8, "(uncoded)"),
    ]
    with pytest.raises(tracks.InputError, match="no channel 'fly'"):
        in_channel(dataset, "fly")


def test_a_slip_of_the_finger_makes_no_channel(read):
    dataset = read("behaviour,start,end\na,0,10.5\nb,10,20\n")
    assert bouts(dataset) == [("a", 10.5, "b"), ("b", 10, "cut off")]
    assert "by 0.5 s in all" in said(dataset)


def test_animals_that_are_not_told_apart_are_not_added_up(read):
    with pytest.raises(tracks.InputError, match="tell animals"):
        read("who,behaviour,start,end\nx,a,0,10\ny,a,1,11\n")


def scorings(label):
    return "file,Experimenter,from,to,type,ID\n" + "".join(
        f"{label.format(rater)},{rater},{start + lag},{start + 2 + 2 * lag},rear,m1\n"
        for rater, lag in [("Ann", 0), ("Ben", 0.25)]
        for start in (10, 20, 30)
    )


@pytest.mark.parametrize("label", ["video1", "video1_{}.csv"])
def test_raters_of_one_observation_are_never_pooled_unasked(read, label):
    first = read(scorings(label))
    assert (budget(first), first.dropped) == ({"rear": (3, 6)}, {"scored by another rater": 3})
    assert budget(read(scorings(label), rater="ben")) == {"rear": (3, 6.75)}
    each = read(scorings(label), rater="all")
    assert (budget(each), each.table["observation"].nunique()) == ({"rear": (6, 12.75)}, 2)


def test_raters_who_took_turns_are_all_kept(read):
    text = "animal,observer,time,zone\n" + "".join(
        f"x,{'AB'[n // 10 % 2]},2024-05-01 10:{n:02}:{n % 7}0,{'ab'[n % 2]}\n".replace(
            ":60,", ":55,"
        )
        for n in range(30)
    )
    assert read(text).dropped == {}


def test_two_files_of_one_observation_raise_the_question(read_many):
    text = "observation,behaviour,start,end\no1,a,1.5,3\no1,b,6.5,8\n"
    files = {"ann.csv": text, "ben.csv": text.replace(".5", ".7")}
    with pytest.raises(tracks.InputError, match="--rater"):
        read_many(files)
    assert budget(read_many(files, rater="ben"))["a"] == (1, 1.3)
    assert budget(read_many(files, rater="all"))["a"] == (2, 2.8)
