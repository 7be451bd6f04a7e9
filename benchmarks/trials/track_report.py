"""The manual's table of the trials of tracks, with each figure beside its target."""

import statistics
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from benchmarks.trials.running import Draw
from benchmarks.trials.track_catalogue import TRACK_TRIALS, Target

_HEADER = ["Trial", "Figure", "Reached", "Target", "Met"]


def meets(target: Target, values: Sequence[float]) -> np.ndarray:
    """For each study or, of a rate, for all together. A figure that is lacking misses."""
    judged = np.mean(values, keepdims=True) if target.rate else np.array(values)
    return (target.least <= judged) & (judged <= target.most)


def track_report(outcomes: Mapping[Draw, dict[str, Any]]) -> str:
    rows, failures = [_HEADER, ["---"] * len(_HEADER)], []
    for name, trial in TRACK_TRIALS.items():
        own = {draw.seed: it for draw, it in outcomes.items() if draw.trial == name}
        failures += [
            f"- {name}: study {seed} failed with {it['failure']}"
            for seed, it in own.items()
            if "failure" in it
        ]
        if not (scores := [it for it in own.values() if "failure" not in it]):
            continue
        seconds = statistics.median(it["seconds"] for it in scores)
        title = f"{trial.title} ({len(scores)} studies, {seconds:.0f} s each)"
        for figure, target in trial.targets.items():
            rows.append([title, figure, *_cells([it["figures"][figure] for it in scores], target)])
            title = ""
    return "\n".join([*(f"| {' | '.join(row)} |" for row in rows), "", *failures]).strip()


def _cells(values: list[float], target: Target | None) -> list[str]:
    is_rate = target.rate if target else set(values) <= {0, 1}
    mean, least, most = (f"{round(it(values), 2) + 0:.3g}" for it in (np.mean, np.min, np.max))
    if is_rate:
        reached = f"{np.mean(values):.0%}"
    else:
        reached = mean if least == most else f"{mean} ({least} to {most})"
    if not target:
        return [reached, "", ""]
    ends = dict.fromkeys(format(it, ".0%" if is_rate else "g") for it in target[:2])
    met = meets(target, values)
    missed = "**no**" if is_rate else f"**in {met.sum()} of {len(met)}**"
    return [reached, " to ".join(ends), "yes" if met.all() else missed]
