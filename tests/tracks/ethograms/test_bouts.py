import pytest

from tests.tracks.shapes import bouts
from tracks import InputError


@pytest.mark.parametrize(
    "text",
    [
        "behaviour,start,end\nwalk,0,2.5\nrest,2.5,9\n",
        "behaviour,start,duration\nrest,2.5,6.5\nwalk,0,2.5\n",
        "behaviour,duration\nwalk,2.5\nrest,6.5\n",
        "behaviour,time\nwalk,0\nwalk,1\nrest,2.5\nrest,9\n",
    ],
)
def test_each_layout_gives_the_same_bouts(read, text):
    assert bouts(read(text)) == [("walk", 2.5, "rest"), ("rest", 6.5, "cut off")]


def test_a_gap_is_never_a_transition_between_its_neighbours(read):
    dataset = read("behaviour,start,end\nwalk,0,2.5\nrest,30,40\n")
    assert bouts(dataset) == [
        ("walk", 2.5, "(uncoded)"),
        ("(uncoded)", 27.5, "rest"),
        ("rest", 10, "cut off"),
    ]


def test_two_observations_are_never_linked(read):
    dataset = read("animal,session,behaviour,duration\na,1,walk,2\na,2,rest,3\n")
    assert dataset.table["next"].isna().all()


def test_an_entry_logs_first_stay_has_an_unknown_start(read):
    dataset = read("zone,time\nnest,5\nlitter,8\nnest,20\n")
    assert dataset.table["start_known"].tolist() == [False, True, True]


def test_whole_numbers_far_apart_may_be_milliseconds(read):
    text = b"time.stamp,state\r5531,groom\r20532,walk\r32861,run\r"
    with pytest.raises(InputError, match="--time-unit"):
        read(text)
    assert bouts(read(text, time_unit="ms"))[0] == ("groom", 15.001, "walk")


def test_a_blank_next_zone_is_a_stay_cut_off(read):
    dataset = read("zone,next_zone,duration_s\nnest,litter,4\nlitter,,5\n")
    assert bouts(dataset) == [("nest", 4, "litter"), ("litter", 5, "cut off")]
