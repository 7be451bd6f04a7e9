import json

import pandas as pd
import pytest

import analysis
import tracks
from tests.tracks.shapes import bouts, budget, said, shares

EVENTS = [(1, "walk", "START"), (3, "call", "POINT"), (4.999, "walk", "STOP")]
EVENTS += [(5, "rest", "START"), (9, "rest", "STOP")]
PROJECT = {
    "behaviors_conf": {
        str(at): {"code": code, "type": f"{kind} event"}
        for at, (code, kind) in enumerate([("walk", "State"), ("rest", "State"), ("call", "Point")])
    },
    "observations": {
        "o1": {
            "events": [[time, "x", code, "", ""] for time, code, _ in EVENTS],
            "independent_variables": {"site": "north"},
        },
        "empty": {"events": []},
    },
}
BORIS_AND_OBSERVER = {
    "old tabular": "Observation id,o1\n\nMedia file(s)\nPlayer #1,v.mp4\nindependent variables\n"
    "variable,value\nsite,north\n\nTime,Media file path,Total length,FPS,Subject,Behavior,Status\n"
    + "".join(f"{time},v.mp4,60,25,x,{code},{mark}\n" for time, code, mark in EVENTS),
    "new tabular": "Observation id,Observation duration,site,Subject,Behavior,Behavior type,Time\n"
    + "".join(f"o1,8,north,x,{code},{mark},{time}\n" for time, code, mark in EVENTS),
    "aggregated": """
        Observation id,site,Subject,Behavior,Behavior type,Start (s),Stop (s),Duration (s)
        o1,north,x,rest,STATE,5,9,4
        o1,north,x,call,POINT,3,3,NA
        o1,north,x,walk,STATE,1,4.999,3.999
    """,
    "project": json.dumps(PROJECT),
    "Observer XT": """
        Date_Time_Absolute_dmy_hmsf;Time_Relative_sf;Duration_sf;Observation;Subject;Behavior;Event_Type;site
        01-05-2024 10:00:01.000;1;3,999;o1;x;walk;State start;north
        01-05-2024 10:00:03.000;3;0;o1;x;call;Point;north
        01-05-2024 10:00:04.999;4,999;0;o1;x;walk;State stop;north
        01-05-2024 10:00:05.000;5;4;o1;x;rest;State start;north
        01-05-2024 10:00:09.000;9;0;o1;x;rest;State stop;north
    """,
    "plain events": "animal,site,time,behaviour,edge\n"
    + "".join(f"x,north,{time},{code},{mark.lower()}\n" for time, code, mark in EVENTS),
}


@pytest.mark.parametrize("layout", BORIS_AND_OBSERVER)
def test_one_observation_in_every_layout(read, layout):
    dataset = read(BORIS_AND_OBSERVER[layout])
    assert bouts(dataset) == [("walk", 3.999, "rest"), ("rest", 4, "cut off")]
    assert budget(dataset, "animal", "behaviour")["x", "call"] == (1, 0)
    assert dataset.table["start_known"][dataset.table["kind"] == "state"].tolist() == [False, True]
    assert (set(dataset.covariates["site"]), dataset.dropped) == ({"north"}, {})


def test_a_blank_subject_is_the_focal_animal(read):
    dataset = read("Subject,Behavior,Behavior type,Time\n,r,START,1\n,r,STOP,3\n")
    assert budget(dataset, "animal") == {("No focal subject",): (1, 2)}


def test_only_point_events_are_counted_and_cannot_be_modelled(read):
    dataset = read('Behavior,Start (s),Stop (s),Comment\npound,1,1,"two\nlines"\npound,2.5,2.5,\n')
    assert budget(dataset) == {"pound": (2, 0)}
    with pytest.raises(tracks.InputError, match="only point events"):
        analysis.fit(dataset, analysis.SurvivalSpec())


def test_a_stop_with_no_start_is_dropped_and_a_second_start_cuts_the_first(read):
    dataset = read("time,behaviour,status\n1,a,STOP\n2,a,START\n5,a,START\n6,a,STOP\n")
    assert bouts(dataset) == [("a", 3, "cut off"), ("a", 1, "cut off")]
    assert dataset.dropped == {"a stop with no start": 1}


@pytest.mark.parametrize("tie", ["5,a,STOP\n5,a,START", "5,a,START\n5,a,STOP"])
def test_a_stop_and_a_start_at_one_time_pair_in_either_order(read, tie):
    dataset = read(f"time,behaviour,status\n1,a,START\n{tie}\n9,a,STOP\n", keep_reentries=True)
    assert bouts(dataset) == [("a", 4, "a"), ("a", 4, "cut off")]


LABELS = ["rest"] * 5 + ["walk"] * 10 + [""] * 5 + ["rest"] * 5
FRAMES = pd.DataFrame({"frame": range(25), "label": LABELS})
SWITCHES = pd.get_dummies(FRAMES["label"], dtype=int).drop(columns="")
FRAME_FILES = {
    "numbered": (FRAMES, {"frame_rate": 25}),
    "one column": (FRAMES[["label"]], {"frame_rate": 25}),
    "with a rate": (FRAMES.assign(FPS=25), {}),
    "timed": (FRAMES.assign(time=FRAMES["frame"] / 25), {}),
    "a column each": (SWITCHES.assign(frame=range(25), male=1, p=0.25), {"frame_rate": 25}),
    "a column each, unnumbered": (SWITCHES, {"frame_rate": 25}),
    "bouts in frames": (
        pd.DataFrame(
            {"label": ["rest", "walk", "rest"], "start_frame": [0, 5, 20], "end_frame": [5, 15, 25]}
        ),
        {"frame_rate": 25},
    ),
}


@pytest.mark.parametrize("layout", FRAME_FILES)
def test_frames_become_bouts(read, layout):
    table, choices = FRAME_FILES[layout]
    dataset = read(table.to_csv(index=False), **choices)
    assert bouts(dataset) == [
        ("rest", 0.2, "walk"),
        ("walk", 0.4, "(uncoded)"),
        ("(uncoded)", 0.2, "rest"),
        ("rest", 0.2, "cut off"),
    ]
    if choices:
        with pytest.raises(tracks.InputError, match="--frame-rate"):
            read(table.to_csv(index=False))


def test_missing_frames_are_no_transition(read):
    dataset = read("frame,label\n0,a\n1,a\n2,a\n50,b\n51,b\n", frame_rate=10)
    assert bouts(dataset) == [("a", 0.3, "cut off"), ("b", 0.2, "cut off")]


def test_zoomonitors_scans_give_budgets_only(read):
    dataset = read("""
        SessionID,DateTime,Duration,Focal Name,Frame Number,Interval Channel 1 Value,Interval Channel 2 Value
        1,2019-06-11 14:52:30,15.00,Ashe,1,Resting,
        1,2019-06-11 14:53:30,15.00,Ashe,2,Resting,Preening
        1,2019-06-11 14:54:30,15.00,Ashe,3,,Out of View
    """)
    assert budget(dataset) == {"Resting": (2, 0), "Preening": (1, 0), "Out of View": (1, 0)}
    assert shares(dataset) == {"Resting": 0.75, "Preening": 0.25}
    with pytest.raises(tracks.InputError, match="budgets only"):
        analysis.fit(dataset, analysis.SurvivalSpec())


def test_rows_that_follow_a_clock_are_scans_unless_told_otherwise(read):
    text = "time,behaviour\n" + "".join(f"{60 * n},{name}\n" for n, name in enumerate("aabaabbbaa"))
    assert read(text).layout == "scans"
    assert shares(read(text)) == {"a": 0.6, "b": 0.4}
    assert bouts(read(text, layout="entries"))[0] == ("a", 120, "b")


def test_a_blank_entry_starts_uncoded_time_and_a_blank_end_is_cut_off(read):
    assert bouts(read("time,zone\n0,a\n4,\n9,b\n11,a\n"))[:2] == [
        ("a", 4, "(uncoded)"),
        ("(uncoded)", 5, "b"),
    ]
    dataset = read("behaviour,start,end\na,0,2\nb,2,5\na,5,\nb,9,12\n")
    assert bouts(dataset)[2] == ("a", 4, "cut off")
    assert "1 bouts have no end" in said(dataset)


def test_nights_without_any_row_are_pauses(read):
    rows = [f"h,{day}.10.2020,15:0{n}:0{n},{'ab'[n % 2]}" for day in (16, 17) for n in range(4)]
    dataset = read("BirdID,Date,Time,Zone\n" + "\n".join(rows))
    assert (dataset.table["observation"].nunique(), dataset.table["duration_s"].max()) == (2, 61)


def test_two_sessions_run_together_are_not_shuffled(read):
    with pytest.raises(tracks.InputError, match=r"Time starts again in file\.csv row 8"):
        read("time,zone\n" + "".join(f"{n * n},{'ab'[n % 2]}\n" for n in [*range(6)] * 2))
