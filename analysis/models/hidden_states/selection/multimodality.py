"""Whether another of the posterior's modes puts the states in doubt."""

from typing import NamedTuple

from analysis.core.arrays import Floats
from analysis.hmm.estimation.modes import SAME_WITHIN, LocalMode


class Rivalry(NamedTuple):
    doubts: list[str]
    notes: list[str]


def about_other_modes(modes: list[LocalMode], sampled: Floats, *, named: bool) -> Rivalry:
    """`modes` has the best first. Unless states are `named`, one that reorders them is no rival.

    Nor is one that the `sampled` probabilities, of shape (states, steps), already take in.
    """
    best, others = modes[0]._replace(probabilities=sampled), modes[1:]
    doubts, worse, agreeing = [], [], best.starts
    starts = sum(mode.starts for mode in modes)
    for other in others:
        behind = best.mode.log_density - other.mode.log_density
        changed = best.differs_from(other if named else other.matched_to(best))
        if changed <= SAME_WITHIN:
            agreeing += other.starts
        elif not other.is_close_behind(best):
            worse.append(behind)
        else:
            doubts.append(
                f"Another solution fits almost as well ({behind:.1f} lower in log density; reached "
                f"by {other.starts} of {starts} starts, against {best.starts}), and gives "
                f"{changed:.0%} of the steps to other states. The intervals may not reflect it. "
                "Add data, use fewer states, or anchor them to labels."
            )
    if doubts or not worse or agreeing >= 0.75 * starts:
        return Rivalry(doubts, [])
    note = (
        f"The starts disagree: {agreeing} of {starts} reached this solution. The next best is "
        f"clearly worse ({worse[0]:.0f} lower in log density)."
    )
    return Rivalry([], [note])
