"""What a reader of a hidden-state fit should know, besides whether it converged."""

import numpy as np

from analysis.hmm.decoder import Decoded
from analysis.hmm.setup import Setup
from tracks import Dataset
from tracks.errors import quoted

# A state is unsupported if the data could do with fewer of its steps than this.
_FEWEST_STEPS = 5
_MOSTLY = 0.5


def unsupported_states(decoded: Decoded) -> list[str]:
    """The states whose count of steps, over the drawn paths, has a 2.5% quantile under five."""
    counts = [np.bincount(path, minlength=len(decoded.states)) for path in decoded.paths]
    fewest = np.quantile(counts, 0.025, axis=0)
    return [state for state, n in zip(decoded.states, fewest, strict=True) if n < _FEWEST_STEPS]


def about_the_states(decoded: Decoded) -> list[str]:
    """Notes on states with little support, and on ridge soaring where there is no terrain."""
    notes = []
    if unsupported := unsupported_states(decoded):
        notes.append(
            f"The data give little or no support to {quoted(unsupported)}. Its share may be zero, "
            "and its own parameters mostly repeat the priors."
        )
    if decoded.setup.latent and "orographic" not in decoded.states:
        notes.append("Without terrain, soaring along ridges is part of level flight.")
    return notes


def about_the_data(dataset: Dataset, setup: Setup) -> list[str]:
    """The setup's notes, then those on animals, fixes and time that the steps cover badly."""
    fixes, rules, steps, notes = dataset.table, setup.rules, setup.steps, list(setup.notes)
    if left_out := sorted(set(fixes["animal"].unique()) - set(steps["animal"].unique())):
        notes.append(
            f"{quoted(left_out, len(left_out))} had no long enough run of fixes at this step, and "
            "are left out. A longer step may keep them."
        )
    measured = steps["step_m"].notna()
    used = (steps["end_fix"] - steps["fix"])[measured].groupby(steps["animal"]).sum() / fixes[
        "animal"
    ].value_counts()
    if len(poor := used[used < _MOSTLY]):
        shares = ", ".join(f"'{animal}' ({share:.0%})" for animal, share in poor.items())
        notes.append(
            "This step suits these animals badly, so that only a part of their fixes is in "
            f"measured steps: {shares}."
        )
    times = fixes.groupby(["animal", "track"])["time"]
    covered = len(steps) * rules.step_s / (times.max() - times.min()).sum().total_seconds()
    if covered < 0.9:
        notes.append(
            f"The steps cover {covered:.0%} of the time from each track's first fix to its last. "
            "Budgets say nothing about the rest, such as nights or the time between bursts."
        )
    if (filled := steps["step_m"].isna().mean()) > 0.005:
        notes.append(
            f"{filled:.0%} of the steps fall in short gaps. They count as missing, and their "
            "states are inferred from their neighbours."
        )
    if 0 < (unknown := steps["ground_m"].isna().sum()) < len(steps):
        notes.append(
            f"{unknown:,} steps lie off the elevation model, and so in no band of heights."
        )
    return notes
