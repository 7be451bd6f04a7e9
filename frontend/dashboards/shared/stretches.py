"""The stretches of track that can be looked at closely, or played through time."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.ndimage import median_filter

from frontend.dashboards.parts import Findings
from tracks.clock import Clock, zone_name
from tracks.runs import run_starts

_FLIGHTS_OFFERED, _SMOOTHED_OVER = 12, 7
# More would hide a thermal's circles.
_MOST_STEPS_IN_A_FLIGHT = 250


class Stretch(NamedTuple):
    """`rows` are places in the selected steps."""

    name: str
    rows: slice

    def steps(self, findings: Findings) -> pd.DataFrame:
        return findings.selected("track").iloc[self.rows]


def has_places(findings: Findings) -> bool:
    return "longitude" in (track := findings.table("track")) or "x" in track


def has_altitudes(findings: Findings) -> bool:
    return has_places(findings) and bool(findings.table("track")["altitude_m"].std() > 0)


def whole_tracks(findings: Findings) -> list[Stretch]:
    steps = findings.selected("track")
    segments = run_starts(steps["segment"])
    tracks = steps.iloc[segments][["animal", "track"]].assign(first=segments)
    tracks = tracks.drop_duplicates(["animal", "track"])
    several = tracks["animal"].duplicated(keep=False)
    names = tracks["animal"].mask(several, tracks["animal"] + ", " + tracks["track"])
    spans = map(slice, tracks["first"], [*tracks["first"][1:], len(steps)])
    return [Stretch(f"all of {name}", rows) for name, rows in zip(names, spans, strict=True)]


def flights(findings: Findings) -> list[Stretch]:
    """The parts of segments that climb the most."""
    if (steps := findings.selected("track")).empty:
        return []
    starts = run_starts(steps["segment"])
    lengths = np.diff(starts, append=len(steps))
    counts = -(-lengths // _MOST_STEPS_IN_A_FLIGHT)
    parts = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    firsts = np.repeat(starts, counts) + parts * np.repeat(lengths // counts, counts)
    # A wild altitude or two make no climb.
    altitudes = median_filter(steps["altitude_m"].ffill().bfill().fillna(0), _SMOOTHED_OVER)
    climbs = np.diff(altitudes, prepend=0).clip(0)
    climbs[starts] = 0
    best = np.argsort(-np.add.reduceat(climbs, firsts), kind="stable")[:_FLIGHTS_OFFERED]
    zone, clock = (it["zone"], zone_name(it)) if (it := findings.clock) else ("UTC", "UTC")
    openings = steps.iloc[firsts[best]]
    times = Clock(zone).read(openings["start"]).dt.strftime("%Y-%m-%d %H:%M")
    names = openings["animal"] + ", from " + times + f" ({clock})"
    spans = map(slice, firsts[best], np.append(firsts, len(steps))[best + 1])
    return list(map(Stretch, names, spans))


def stretches(findings: Findings) -> list[Stretch]:
    """A season is too long to show its circles, so flights come first if no time is chosen."""
    tracks, flown = whole_tracks(findings), flights(findings) if has_altitudes(findings) else []
    return tracks + flown if findings.selection.timed else flown + tracks


def steps_of(among: list[Stretch], findings: Findings, choice: int) -> pd.DataFrame:
    """None, if the selection is empty."""
    return among[choice].steps(findings) if among else findings.selected("track")
