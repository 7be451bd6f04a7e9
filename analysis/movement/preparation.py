"""From a dataset and settings to the steps and priors that a flight fit starts from."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.movement.priors import FlightPriors, paper_priors, scale_priors, with_changes
from analysis.movement.spec import FlightSettings
from tracks import Dataset, InputError
from tracks.gps.step_rules import PAPER_RULES, StepRules, fix_intervals_s, suggest_rules
from tracks.gps.steps import make_steps

# A thermal or a glide lasts minutes, so coarser fixes cannot tell them apart.
_LONGEST_DEFAULT_STEP_S = 600
_MOST_STEPS = 3_000_000


class Prepared(NamedTuple):
    rules: StepRules
    steps: pd.DataFrame
    priors: FlightPriors


def prepare(dataset: Dataset, spec: FlightSettings) -> Prepared:
    by_paper = spec.preset == "paper"
    rules = PAPER_RULES if by_paper else suggest_rules(fix_intervals_s(dataset.table), spec.step_s)
    chosen = spec.model_dump(include={"step_s", "gap_steps", "min_steps"}, exclude_none=True)
    rules = replace(rules, **chosen)
    steps = make_steps(dataset.table, rules, mapped_terrain="terrain" not in dataset.roles)
    if len(steps) > _MOST_STEPS:
        raise InputError(
            f"There are {len(steps):,} steps, over the limit of {_MOST_STEPS:,}. Choose a longer "
            "step (--step), or trim the data."
        )
    if not steps["altitude_start_m"].std() > 0:
        raise InputError(
            "The flight model needs altitudes, and these fixes have none that vary. "
            "Choose the column that holds them (--column altitude=NAME)."
        )
    if spec.step_s is None and rules.step_s > _LONGEST_DEFAULT_STEP_S:
        raise InputError(
            f"A quarter of the fixes are {rules.step_s / 60:.0f} minutes apart or more, too far to "
            "tell flight modes apart. If the tags also took faster fixes, give their interval "
            "(--step)."
        )
    if not steps["terrain"].std() > 1e-6:
        steps["terrain"] = np.nan
    priors = paper_priors(steps) if by_paper else scale_priors(steps, rules.step_s)
    return Prepared(rules, steps, with_changes(priors, spec.prior))
