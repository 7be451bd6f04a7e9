"""The table of steps, in segments that no gap crosses."""

import numpy as np
import pandas as pd

from tracks.gps.geodesy import along, legs_between, rough_distances_m
from tracks.gps.steps.intervals import intervals_of
from tracks.gps.steps.points import Points, on_a_grid, on_fixes
from tracks.gps.steps.rules import LONGEST_SINGLE, SHORTEST_SINGLE, StepRules
from tracks.gps.steps.segments import checked_segments
from tracks.runs import begins_run

REACH_STEPS = 5
_TERRAIN_EVERY_M = 1000
_PLACES = ["longitude", "latitude", "ground_m"]


def make_steps(
    fixes: pd.DataFrame, rules: StepRules, *, mapped_terrain: bool = False, planar: bool = False
) -> pd.DataFrame:
    """A row for each step, in order. Most run from one fix to another.

    Columns: `animal`, `track`, `segment`, `start`, `end`, `fix` (a row of the fixes), `longitude`,
    `latitude`, `ground_m` and their `end_` twins, and the measurements `step_m` (for a step of
    exactly the rules' length), `turn_rad` (anticlockwise, from the step before), `terrain`, and
    `altitude_` and `error_` with `start_m` and `end_m`.

    A long interval gives several rows, with no `step_m`. They share its `fix`, its `end_fix`, its
    length `span_m`, its duration `span_steps`, and whether the animal is taken to have `stayed`.
    Only the first is `on_fix`. An interval well short of a step gives one such row.
    """
    intervals = intervals_of(fixes, planar)
    segments = checked_segments(intervals, rules)
    place = on_a_grid if rules.filled_as_data else on_fixes
    points = place(intervals, segments, rules.step_s)
    starts = _at_points(fixes, points, rules.filled_as_data, planar)
    ends = starts.drop(columns=["animal", "track", "terrain", "on_fix"]).shift(-1)
    is_step = starts["segment"] == ends["segment"]
    if rules.filled_as_data:
        each = np.arange(len(starts))
        leg = legs_between(starts, each, np.minimum(each + 1, each[-1]), planar)
        spans, end_fix = pd.Series(1.0, starts.index), ends["fix"]
    else:
        leg, end_fix = legs_between(fixes, points.before, points.after, planar), points.after
        seconds = intervals.clock_s[points.after] - intervals.clock_s[points.before]
        spans = pd.Series(seconds.round(3) / rules.step_s)
    single = is_step & spans.between(SHORTEST_SINGLE, LONGEST_SINGLE)
    # A step of no length has no bearing, so the turns on both sides of it are unknown.
    has_bearing = single & (leg["length_m"] > 0)
    turn = (leg["arriving"].where(has_bearing).shift(1) - leg["leaving"] + np.pi) % (2 * np.pi)
    stays = segments.stayed.cumsum()
    steps = starts[["animal", "track", "segment", "start", "fix", *_PLACES, "on_fix"]].assign(
        end=ends["start"],
        end_fix=end_fix,
        **ends[_PLACES].add_prefix("end_"),
        step_m=(leg["length_m"] / spans).where(single),
        turn_rad=(turn - np.pi).where(has_bearing),
        span_m=leg["length_m"].mask(single),
        span_steps=spans,
        stayed=stays[points.after] > stays[points.before],
        altitude_start_m=starts["altitude_m"],
        altitude_end_m=ends["altitude_m"],
        error_start_m=starts["vertical_error_m"],
        error_end_m=ends["vertical_error_m"],
        terrain=starts["terrain"],
    )
    if not rules.filled_as_data:
        travelled_m = leg["length_m"].where(starts["on_fix"], 0).cumsum().shift(fill_value=0)
        steps["terrain"] = _new_terrain(steps["terrain"][is_step], travelled_m, mapped_terrain)
    steps = steps[is_step].reset_index(drop=True)
    return steps.astype({"end_fix": int}).assign(segment=pd.factorize(steps["segment"])[0])


def reach_m(steps: pd.DataFrame, planar: bool) -> pd.Series:
    """From where the animal was two steps before each, to where it was two steps after."""
    each, by_segment = np.arange(len(steps)), steps.groupby("segment")
    first = each - np.minimum(by_segment.cumcount().to_numpy(), REACH_STEPS // 2)
    last = each + np.minimum(by_segment.cumcount(ascending=False).to_numpy(), REACH_STEPS // 2)
    places = {name: np.r_[steps[name], steps[f"end_{name}"]] for name in ("longitude", "latitude")}
    return pd.Series(rough_distances_m(pd.DataFrame(places), first, len(steps) + last, planar))


def _new_terrain(terrain: pd.Series, travelled_m: pd.Series, is_mapped: bool) -> pd.Series:
    """A value read from a map repeats while the animal stays put, and is evidence only once."""
    known = terrain.dropna()
    marks = travelled_m[known.index] // _TERRAIN_EVERY_M if is_mapped else known
    return known.where(begins_run(marks))


def _at_points(
    fixes: pd.DataFrame, points: Points, filled_as_data: bool, planar: bool
) -> pd.DataFrame:
    """The fixes' columns. Between fixes, only the time, the place and the ground are filled in."""
    segment, before, after, share = points
    fix = np.where(share > 0.5, after, before) if filled_as_data else before
    between = (share > 0) & (share < 1)
    table = fixes.iloc[fix].reset_index(drop=True)

    # Rounding in the geodesic would turn a repeated position into a step of nanometres.
    leg = legs_between(fixes, before[between], after[between], planar)
    moves, metres = leg["length_m"].to_numpy() > 0, leg["length_m"].to_numpy() * share[between]
    origins = fixes[["longitude", "latitude"]].iloc[before[between]]
    places = np.column_stack(along(origins, leg["leaving"].to_numpy(), metres, planar))
    table.loc[np.flatnonzero(between)[moves], ["longitude", "latitude"]] = places[moves]

    def filled(name: str) -> np.ndarray:
        values = fixes[name].to_numpy()
        mixed = values[before] + share * (values[after] - values[before])
        return np.asarray(np.where(between, mixed, values[fix]))

    earlier, later = (fixes["time"].iloc[it].reset_index(drop=True) for it in (before, after))
    table = table.assign(
        segment=segment,
        fix=fix,
        on_fix=~between | filled_as_data,
        start=table["time"].mask(between, (earlier + (later - earlier) * share).dt.round("ms")),
        altitude_m=filled("altitude_m"),
        ground_m=filled("ground_m"),
    )
    table.loc[~table["on_fix"], ["altitude_m", "vertical_error_m", "terrain"]] = np.nan
    return table.drop(columns="time")
