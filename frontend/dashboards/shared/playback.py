"""What the page needs to move one marker through the map, the 3D view, the profile and timeline."""

from typing import TypedDict

import pandas as pd

from analysis.sequences.timeline_table import seconds_of
from frontend.dashboards.parts import Findings
from frontend.dashboards.shared.stretches import has_places, stretches
from frontend.dashboards.shared.timing import with_between_fixes
from frontend.figures.style import label
from frontend.figures.tracks.paths import in_kilometres
from frontend.figures.words import in_words
from tracks.clock import seconds_ahead

_MOST_FRAMES = 5000


class Player(TypedDict):
    """`switches` has each state's name, the name of its traces, and its colour."""

    stretches: list[str]
    switches: list[tuple[str, str, str]]


def can_be_played(findings: Findings) -> bool:
    return findings.has("track") and has_places(findings)


def player_of(findings: Findings) -> Player | None:
    if not can_be_played(findings):
        return None
    if not (names := [it.name for it in stretches(findings)]):
        return None
    described = findings.described
    colours = {described.get(state, state): it for state, it in findings.colours.items()}
    switches = [(in_words(name), label(name), colour) for name, colour in colours.items()]
    return {"stretches": names, "switches": switches}


def frames_of(findings: Findings, steps: pd.DataFrame) -> pd.DataFrame:
    """A row for each step that is played. `clock_s` is the time as the timeline shows it."""
    steps = with_between_fixes(findings, steps)
    across, up = ("x", "y") if "x" in steps else ("longitude", "latitude")
    seconds, clock = seconds_of(steps["start"]), findings.clock
    frames = in_kilometres(steps.iloc[:: len(steps) // _MOST_FRAMES + 1], steps)
    return frames[["animal", "x", "y", "z"]].assign(
        across=steps[across],
        up=steps[up],
        time_s=seconds,
        clock_s=seconds + seconds_ahead(seconds, clock["zone"]) if clock else seconds,
        state=frames["state"].map(in_words),
        colour=frames["state"].map(findings.colours),
    )
