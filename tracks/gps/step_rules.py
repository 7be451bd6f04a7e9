"""Choosing the step and the limits on gaps and segments, and what each choice would keep."""

from dataclasses import dataclass, replace
from typing import TypedDict

import numpy as np
import pandas as pd

MIN_SUGGESTED_STEP_S = 10
MOST_STEPS = 3_000_000
# In steps: a point counts as measured between fixes this close together, or this near to one.
MEASURED_WITHIN, CLOCK_JITTER = 1.5, 0.1
_ROUND_STEPS_S = np.array([10, 15, 20, 30, 60, 90, 120, 180, 240, 300, 600, 900, 1200, 1800, 3600])


@dataclass(frozen=True)
class StepRules:
    """Split at gaps of over `gap_steps` steps, and keep segments of `min_steps` or more.

    With `filled_as_data`, points that were placed in short gaps count as measured.
    """

    step_s: float
    gap_steps: float = 5
    min_steps: int = 10
    filled_as_data: bool = False


PAPER_RULES = StepRules(60, filled_as_data=True)


def fix_intervals_s(fixes: pd.DataFrame) -> pd.Series:
    """Seconds since the track's previous fix; NaN at its first."""
    same = (fixes[["animal", "track"]] == fixes[["animal", "track"]].shift()).all(axis=1)
    return fixes["time"].diff().dt.total_seconds().where(same)


def suggest_rules(intervals_s: pd.Series, step_s: float | None = None) -> StepRules:
    """The step is the upper quartile of intervals, because tags slow down at rest."""
    if step_s is None:
        quartile = np.fmax(intervals_s.quantile(0.75), MIN_SUGGESTED_STEP_S)
        near = _ROUND_STEPS_S[np.abs(_ROUND_STEPS_S / quartile - 1) < 0.05]
        step_s = float(near[0] if len(near) else round(quartile))
    usual = StepRules(step_s)
    # Short bursts would otherwise be lost, and long holes hold nothing to learn from.
    for other in (replace(usual, min_steps=5), replace(usual, gap_steps=3, min_steps=5)):
        if (
            kept_by(intervals_s, other)["measured_steps"]
            > 2 * kept_by(intervals_s, usual)["measured_steps"]
        ):
            return other
    return usual


def find_segments(
    intervals_s: np.ndarray, rules: StepRules
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The first and last fix of each run that no gap breaks, and its steps: 0 if too few."""
    unbroken = intervals_s <= (rules.gap_steps + CLOCK_JITTER) * rules.step_s
    first = np.flatnonzero(~unbroken)
    seconds = np.add.reduceat(np.where(unbroken, intervals_s, 0), first)
    lengths = (seconds / rules.step_s + CLOCK_JITTER).astype(int)
    last = np.append(first[1:], len(intervals_s)) - 1
    return first, last, np.where(lengths >= rules.min_steps, lengths, 0)


class StepChoice(TypedDict):
    """A set of rules, and what it keeps."""

    step_s: float
    gap_steps: float
    min_steps: int
    steps: int
    measured_steps: int
    segments: int
    share_of_fixes: float


def kept_by(intervals_s: pd.Series, rules: StepRules) -> StepChoice:
    """About what `make_steps` would give, at a small part of its cost."""
    intervals = intervals_s.to_numpy()
    first, last, lengths = find_segments(intervals, rules)
    close = np.where(intervals <= MEASURED_WITHIN * rules.step_s, intervals, 0)
    measured = np.minimum(np.add.reduceat(close, first) / rules.step_s, lengths).round()
    kept = (lengths > 0) & (measured >= rules.min_steps / 2)
    return {
        "step_s": rules.step_s,
        "gap_steps": rules.gap_steps,
        "min_steps": rules.min_steps,
        "steps": int(lengths[kept].sum()),
        "measured_steps": int(measured[kept].sum()),
        "segments": int(kept.sum()),
        "share_of_fixes": round(float((last - first + 1)[kept].sum() / len(intervals)), 4),
    }


def preview_choices(fixes: pd.DataFrame, step_s: float | None) -> list[StepChoice]:
    """The suggested rules first, then others that differ in one way and are within the limit."""
    intervals_s = fix_intervals_s(fixes)
    best = suggest_rules(intervals_s, step_s)
    steps_s = {max(round(best.step_s * factor), 1) for factor in (0.5, 2, 4)} | {60}
    others = [replace(best, step_s=step_s) for step_s in sorted(steps_s)]
    others += [replace(best, gap_steps=gap) for gap in (2, 10)]
    others += [replace(best, min_steps=least) for least in (5, 20)]
    suggested, *rest = (kept_by(intervals_s, rules) for rules in dict.fromkeys([best, *others]))
    return [suggested, *(choice for choice in rest if choice["steps"] <= MOST_STEPS)]
