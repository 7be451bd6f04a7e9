"""Irregular fixes to regular steps, in segments that no gap crosses."""

import numpy as np
import pandas as pd

from tracks.errors import InputError
from tracks.gps.fixes.sequence import MAX_SPEED_M_S, MIN_JUMP_M
from tracks.gps.geodesy import along, legs
from tracks.gps.step_rules import (
    CLOCK_JITTER,
    MEASURED_WITHIN,
    MOST_STEPS,
    StepRules,
    find_segments,
    fix_intervals_s,
)
from tracks.runs import begins_run

_TERRAIN_EVERY_M = 1000
# A measured step has an end between two close fixes, or spans them. So each pair gives few.
_MEASURED_BY_A_PAIR = 3
# Fewer hopeless steps than this cost little, and count in the distance that spaces out terrain.
_FEW_STEPS = 200_000


def make_steps(
    fixes: pd.DataFrame, rules: StepRules, *, mapped_terrain: bool = False, planar: bool = False
) -> pd.DataFrame:
    """A row for each step, in order.

    Columns: `animal`, `track`, `segment`, `start`, `end`, `fix` (the row of the nearest fix),
    `longitude`, `latitude`, `ground_m` and their `end_` twins, and the measurements `step_m`,
    `turn_rad` (anticlockwise, from the step before), `terrain`, and `altitude_` and `error_` with
    `start_m` and `end_m`. A measurement that rests on a filled point is NaN.
    """
    points = _regular_points(fixes, rules, planar)
    places = ["fix", "longitude", "latitude", "ground_m"]
    leg = legs(points, planar)
    ends = points[["segment", "start", *places, "altitude_m", "vertical_error_m"]].shift(-1)
    is_step = points["segment"] == ends["segment"]
    measured = is_step & points["measured"] & points["measured"].shift(-1, fill_value=False)
    # A step of no length has no bearing, so the turns on both sides of it are unknown.
    has_bearing = measured & (leg["length_m"] > 0)
    turn = (leg["arriving"].where(has_bearing).shift(1) - leg["leaving"] + np.pi) % (2 * np.pi)
    steps = points[["animal", "track", "segment", "start", *places]].assign(
        end=ends["start"],
        **ends[places].add_prefix("end_"),
        step_m=leg["length_m"].where(measured),
        turn_rad=(turn - np.pi).where(has_bearing),
        altitude_start_m=points["altitude_m"],
        altitude_end_m=ends["altitude_m"],
        error_start_m=points["vertical_error_m"],
        error_end_m=ends["vertical_error_m"],
        terrain=points["terrain"].where(points["measured"]),
        travelled_m=leg["length_m"].cumsum().shift(fill_value=0),
    )[is_step]
    del points, ends, leg

    informative = steps.groupby("segment")["step_m"].transform("count") >= rules.min_steps / 2
    steps = steps[informative].reset_index(drop=True)
    if steps.empty:
        raise _too_few_fixes(fixes, rules)
    # A value read from a map repeats while the animal stays put, and is evidence only once.
    known = steps[steps["terrain"].notna()]
    marks = known["travelled_m"] // _TERRAIN_EVERY_M if mapped_terrain else known["terrain"]
    if not rules.filled_as_data:
        steps["terrain"] = known["terrain"].where(begins_run(marks))
    return (
        steps.drop(columns="travelled_m")
        .astype({"end_fix": int})
        .assign(segment=pd.factorize(steps["segment"])[0])
    )


def checked_segments(
    fixes: pd.DataFrame, intervals_s: np.ndarray, rules: StepRules
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As `find_segments`, but too few steps or too many are refused, before any is made."""
    first, last, lengths = find_segments(intervals_s, rules)
    close_pairs = np.add.reduceat(intervals_s <= MEASURED_WITHIN * rules.step_s, first)
    hopeful = (_MEASURED_BY_A_PAIR * close_pairs >= rules.min_steps / 2) | rules.filled_as_data
    if not (count := lengths[hopeful].sum()):
        raise _too_few_fixes(fixes, rules)
    if count > MOST_STEPS:
        raise InputError(
            f"There would be {count:,} steps, over the limit of {MOST_STEPS:,}. Choose a longer "
            "step (--step) or shorter gaps (--gap-steps), or trim the data."
        )
    if lengths[~hopeful].sum() > _FEW_STEPS:
        lengths = np.where(hopeful, lengths, 0)
    return first, last, lengths


def _regular_points(fixes: pd.DataFrame, rules: StepRules, planar: bool) -> pd.DataFrame:
    step_s, origin = rules.step_s, fixes["time"].min()
    seconds = (fixes["time"] - origin).dt.total_seconds().to_numpy()
    fix_legs, intervals = legs(fixes, planar), fix_intervals_s(fixes)
    arriving_m = fix_legs["length_m"].shift()
    if not planar:
        intervals = intervals.mask(arriving_m > np.maximum(MAX_SPEED_M_S * intervals, MIN_JUMP_M))
    first, last, lengths = checked_segments(fixes, intervals.to_numpy(), rules)
    sizes = np.where(lengths > 0, lengths + 1, 0)

    segment = np.repeat(np.arange(len(first)), sizes)
    position = np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)
    time_s = seconds[first][segment] + position * step_s
    fix_segment = np.repeat(np.arange(len(first)), last - first + 1)
    # Complex numbers sort by their real part first: one search for all segments.
    before = np.searchsorted(fix_segment + 1j * seconds, segment + 1j * time_s, "right") - 1
    before = np.minimum(before, last[segment] - 1)
    interval_s = seconds[before + 1] - seconds[before]
    share = np.minimum((time_s - seconds[before]) / interval_s, 1)
    nearest = before + (share > 0.5)
    on_fix = np.abs(time_s - seconds[nearest]) <= CLOCK_JITTER * step_s
    measured = on_fix | (interval_s <= MEASURED_WITHIN * step_s) | rules.filled_as_data

    leg, start = fix_legs.iloc[before], fixes[["longitude", "latitude"]].iloc[before]
    longitude, latitude = along(
        start, leg["leaving"].to_numpy(), leg["length_m"].to_numpy() * share, planar
    )
    # Rounding in the geodesic would turn a repeated position into a step of nanometres.
    exact = (leg["length_m"].to_numpy() == 0) | (share == 0) | (share == 1)

    def between_fixes(name: str) -> np.ndarray:
        values = fixes[name].to_numpy()
        mixed = values[before] + share * (values[before + 1] - values[before])
        return np.asarray(np.where(np.isnan(mixed) & on_fix, values[nearest], mixed))

    points = fixes.iloc[nearest].reset_index(drop=True)
    return points.assign(
        segment=segment,
        fix=nearest,
        start=origin + pd.to_timedelta(np.round(time_s * 1e6).astype("int64"), unit="us"),
        longitude=points["longitude"].where(exact, longitude),
        latitude=points["latitude"].where(exact, latitude),
        altitude_m=np.where(measured, between_fixes("altitude_m"), np.nan),
        ground_m=between_fixes("ground_m"),
        measured=measured,
    )


def _too_few_fixes(fixes: pd.DataFrame, rules: StepRules) -> InputError:
    interval_s = fix_intervals_s(fixes).median()
    spacing = f", typically {interval_s:g} s apart" if pd.notna(interval_s) else ""
    return InputError(
        f"Too few fixes: no animal has a run of {rules.min_steps} steps of {rules.step_s:g} s "
        f"(the data have {len(fixes):,} usable fixes{spacing}). Upload longer tracks, or choose "
        "a step nearer the interval between fixes (--step)."
    )
