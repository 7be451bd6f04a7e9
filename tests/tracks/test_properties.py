import contextlib
import json
import os
import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tracks
from tests.tracks.ethograms.test_layouts import BORIS_AND_OBSERVER, FRAME_FILES
from tests.tracks.gps.test_vendors import FILES
from tests.tracks.shapes import budget, shares
from tracks.account import sketch

SAMPLES = [text for text, _ in FILES.values()] + list(BORIS_AND_OBSERVER.values())
SAMPLES += [table.to_csv(index=False) for table, _ in FRAME_FILES.values()]
SAMPLES += [
    "id,zone,next,duration,censored\nx,a,b,1,0\nx,b,,2.5,1\n",
    "id,rater,time,zone\nx,A,0,a\nx,B,1,a\nx,A,2,b\n",
]
ODD_CELLS = [
    "",
    " ",
    "NA",
    "0",
    "-1",
    "1e400",
    "1e18",
    "9" * 30,
    "1,5",
    "٣",
    "12:30",
    "25:61",
    '"',
    "'",
]
ODD_CELLS += [
    "2024-02-30 10:00",
    "0001-01-01 00:00",
    "START",
    "STOP",
    "time",
    "\n",
    ";",
    "\t",
    "\0",
    "é",
]
CHOICES = st.fixed_dictionaries(
    {},
    optional={
        "frame_rate": st.just(25),
        "layout": st.sampled_from(["bouts", "events", "entries", "frames", "scans"]),
        "min_bout": st.just("2s"),
        "window": st.sampled_from(["2-6", "06:00-18:00"]),
        "time_unit": st.sampled_from(["ms", "d", "frame"]),
        "uncoded_as": st.just("other"),
        "keep_reentries": st.just(True),
    },
)
# Raise this to search for faults at length.
many = settings(max_examples=int(os.environ.get("PROPERTY_EXAMPLES", 150)))


def read(content, **choices):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "file.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tracks.read(path, options=tracks.ReadOptions(**choices))


@st.composite
def spoiled_files(draw):
    lines = [line.strip().split(",") for line in draw(st.sampled_from(SAMPLES)).strip().split("\n")]
    for _ in range(draw(st.integers(0, 3))):
        line = lines[-draw(st.integers(1, min(len(lines), 8)))]
        change = draw(st.sampled_from(["cell", "cell", "column", "repeat", "remove"]))
        at, cell = draw(st.integers(0, len(line) - 1)), draw(st.sampled_from(ODD_CELLS))
        for each in {"cell": [line], "column": lines[1:]}.get(change, []):
            each[at : at + 1] = [cell]
        if change == "repeat":
            lines.append(list(line))
        elif change == "remove" and len(lines) > 1:
            lines.remove(line)
    return "\n".join(map(",".join, lines))


def assert_read_or_refused(content, choices):
    with contextlib.suppress(tracks.InputError):
        dataset = read(content, **choices)
        summary = json.loads(json.dumps(tracks.summarise(dataset), allow_nan=False))
        assert summary["kept"] > 0
        assert summary["rows"] - summary["kept"] == len(dataset.dropped_rows)
        assert len(dataset.table) == len(dataset.covariates) >= len(sketch(dataset))


@many
@given(spoiled_files(), st.just({}) | CHOICES)
def test_a_spoiled_file_never_ends_in_a_traceback(text, choices):
    assert_read_or_refused(text, choices)


@many
@given(st.binary(max_size=60) | st.text(',;\t"\n 1.:-ab', max_size=40))
def test_nor_does_noise(content):
    assert_read_or_refused(content, {})


def test_a_header_that_begins_as_a_zip_file_does_is_text():
    rows = "".join(f"{n},a,2020-01-01 10:0{n}:00,10.{n},50\n" for n in range(5))
    assert len(read("PK,animal,time,lon,lat\n" + rows).table) == 5


fix_rows = st.lists(
    st.tuples(
        st.sampled_from(["a", "b", "007", ""]),
        st.integers(0, 59),
        st.sampled_from(["8.001,47", "8.002,47", "12,47", "0,0", ",", "8,95"]),
        st.sampled_from(["1", "1", "12", ""]),
    ),
    max_size=25,
)


def fix_file(rows):
    lines = [
        f"{who},2024-05-01 10:{minute:02}:07,{place},{hdop}" for who, minute, place, hdop in rows
    ]
    good = [f"c,2024-05-01 11:{minute:02}:07,8,47,1" for minute in range(30)]
    return "\n".join(["animal,time,lon,lat,hdop", *lines, *good])


@given(fix_rows)
def test_each_fix_is_either_kept_or_dropped(rows):
    dataset = read(fix_file(rows))
    numbers = sorted([*dataset.origin["row"], *dataset.dropped_rows["row"]])
    assert numbers == list(range(2, len(rows) + 32))
    assert dataset.dropped == dataset.dropped_rows["reason"].value_counts().to_dict()


@given(fix_rows.flatmap(lambda rows: st.tuples(st.just(rows), st.permutations(rows))))
def test_the_order_of_fixes_does_not_matter(pair):
    first, second = (read(fix_file(rows)) for rows in pair)
    pd.testing.assert_frame_equal(first.table, second.table)
    assert first.dropped == second.dropped


# A behaviour, or none, for each of some stretches that follow one another. Times are in quarters.
stretches = st.lists(
    st.tuples(st.sampled_from(["a", "b", "c", "out of sight", ""]), st.integers(1, 40)), max_size=12
).map(lambda drawn: [("a", 9), *drawn, ("b", 5)])


def ethogram_lines(drawn, layout):
    ends = pd.Series([length for _, length in drawn]).cumsum() / 4
    spans = list(zip([name for name, _ in drawn], ends.shift(fill_value=0), ends, strict=True))
    if layout == "entries":
        return "time,behaviour", [
            f"{start},{name}" for name, start, _ in [*spans, ("b", ends.max(), 0)]
        ]
    if layout == "bouts":
        return "behaviour,start,end", [
            f"{name},{start},{end}" for name, start, end in spans if name
        ]
    marked = [
        (name, *pair)
        for name, *times in spans
        for pair in zip(times, ["START", "STOP"], strict=True)
    ]
    return "behaviour,time,status", [f"{name},{time},{mark}" for name, time, mark in marked if name]


layouts = st.sampled_from(["entries", "bouts", "events"])


@given(stretches, layouts, st.randoms())
def test_the_order_of_an_ethograms_rows_does_not_matter(drawn, layout, random):
    header, lines = ethogram_lines(drawn, layout)
    first = read("\n".join([header, *lines]), layout=layout)
    second = read("\n".join([header, *random.sample(lines, len(lines))]), layout=layout)
    pd.testing.assert_frame_equal(first.table, second.table)


@given(
    stretches,
    layouts,
    st.integers(0, 8),
    st.integers(1, 200),
    st.sampled_from(["in_sight", "coded", "observation"]),
)
def test_a_windows_budget_is_that_of_its_quarters_counted(
    drawn, layout, start, length, denominator
):
    header, lines = ethogram_lines(drawn, layout)
    window = f"{start / 4}-{(start + length) / 4}"
    dataset = read(
        "\n".join([header, *lines]), layout=layout, window=window, denominator=denominator
    )
    quarters = pd.Series(
        [name for name, count in drawn for _ in range(count)][start : start + length]
    )
    seconds = {name: total for name, (_, total) in budget(dataset).items()}
    assert seconds == (quarters[quarters != ""].value_counts() / 4).to_dict()
    assert sum(shares(dataset).values()) == pytest.approx(1, abs=1e-5)
    assert (
        len(lines) == dataset.rows == tracks.summarise(dataset)["kept"] + len(dataset.dropped_rows)
    )


@given(stretches, st.sampled_from(["1s", "3s"]))
def test_a_minimum_bout_leaves_none_shorter_and_loses_no_time(drawn, minimum):
    header, lines = ethogram_lines(drawn, "entries")
    table = read("\n".join([header, *lines]), layout="entries", min_bout=minimum).table
    assert table["duration_s"].sum() == sum(length for _, length in drawn) / 4
    whole = table[table["start_known"] & table["next"].notna()]
    assert (whole["duration_s"] >= int(minimum[0])).all()
    assert (whole["behaviour"] != whole["next"]).all()
