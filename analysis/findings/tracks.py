"""Sentences about the hidden states of tracks."""

from collections.abc import Iterator

import numpy as np

from analysis.findings import budgets
from analysis.findings.stays import effects
from analysis.findings.wording import length_of_time
from analysis.results import Contents

__all__ = ["describe", "effects"]


def describe(contents: Contents) -> Iterator[str]:
    yield from budgets.describe(contents)
    parameters, step_s = contents.table("parameters"), contents.summary["step_s"]
    if len(steps := parameters[parameters["parameter"] == "step_mean_m"]):
        lengths = ", ".join(
            f"{float(f'{row.median:.2g}'):,g} m in {row.level}" for row in steps.itertuples()
        )
        yield f"An average step of {length_of_time(step_s)} covers {lengths}."
    stays = contents.table("transitions").query("`from` == to").set_index("from")["probability"]
    stays = (step_s / (1 - stays)).drop(contents.summary["unsupported_states"]).sort_values()
    if len(stays) > 1:
        yield (
            f"An average stay lasts from {length_of_time(stays.iloc[0])} in {stays.index[0]} "
            f"to {length_of_time(stays.iloc[-1])} in {stays.index[-1]}."
        )
    if contents.has("candidates"):
        best = contents.table("candidates")["model"].iloc[0]
        yield f"Of the models compared, this predicts best: {best}."
    if contents.has("agreement") and len(
        matched := contents.table("agreement").dropna(subset="accuracy")
    ):
        share = np.average(matched["accuracy"], weights=matched["steps"])
        yield f"The states agree with your labels on {share:.0%} of the labelled steps."
