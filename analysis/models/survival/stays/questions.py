"""The formula that follows from answers to plain questions, and from the study's design."""

import pandas as pd

from analysis.models.survival.spec import MEMORY, MOST_COMBINATIONS
from analysis.regression.formulas import written
from analysis.regression.study.design import ANIMAL, StudyDesign
from analysis.regression.study.drift import STUDY_DAY
from analysis.regression.study.formulas import random_terms, written_key
from analysis.regression.study.partitions import Key

# With more transitions than this, they share their SD.
_MOST_OWN_SDS = 80
# A grouping that no answer mostly rests on has effects for each transition up to this many.
_MOST_MINOR_EFFECTS = 200_000
_MANY_LEVELS = 30


def write_formula(design: StudyDesign, transitions: pd.DataFrame, is_papers: bool) -> str:
    """Each grouping may differ in its tempo, in its stays in each state, and in each transition.

    In the paper's scheme, only in its tempo.
    """
    several, states = len(transitions) > 1, transitions["from"].nunique()
    terms = [f"transition * {cause}" for cause in _causes(design)] or ["0 + transition"]
    if is_papers:
        return " + ".join([*terms, *random_terms(design)])
    # Otherwise the states are the transitions, or there is only one.
    by_state = 1 < states < len(transitions)
    # Repeatability needs each transition's own SDs between animals and between their observations.
    repeated = [ANIMAL, (design.observation,)]
    with_own_sds = design.principal + (repeated if {*repeated} <= {*design.groupings} else [])
    for key in design.groupings:
        name, is_minor = written_key(key), _is_minor(design, key)
        terms.append(f"(1|{name})")
        if _averages_out(design, key):
            continue
        if by_state and not is_minor:
            terms.append(f"(1|{name}:state)")
        effects = design.partitions.count(key) * len(transitions)
        if several and not (is_minor and effects > _MOST_MINOR_EFFECTS):
            has_own_sds = key in with_own_sds and len(transitions) <= _MOST_OWN_SDS
            terms.append(f"(0 + transition||{name})" if has_own_sds else f"(1|{name}:transition)")
    outcomes = [name for name, wanted in [("state", by_state), ("transition", several)] if wanted]
    for name, key in design.slopes:
        keys = [key, *((*key, outcome) for outcome in outcomes)]
        terms += [f"(0 + scale({written(name)})|{written_key(each)})" for each in keys]
    if design.drifts:
        terms += [f"drift({STUDY_DAY}, by={outcome})" for outcome in outcomes or ["transition"]]
    return " + ".join(terms)


def _causes(design: StudyDesign) -> list[str]:
    """Two classes that are fully crossed may interact."""
    names = list(design.treatments)
    classes = [it for it in names if not design.treatments[it].is_number and it not in MEMORY]
    is_small = design.partitions.count(tuple(classes)) <= MOST_COMBINATIONS
    if len(classes) == 2 and is_small and design.are_crossed(classes):
        others = [written(name) for name in names if name not in classes]
        return [" * ".join(map(written, classes)), *others]
    return [written(name) for name in names]


def _is_minor(design: StudyDesign, key: Key) -> bool:
    """Whether it lies within animals and within replicates, which take up what it lacks."""
    return key not in design.principal and design.partitions.fixes(key, ANIMAL)


def _averages_out(design: StudyDesign, key: Key) -> bool:
    """Many dates that cut across the animals hardly touch an answer, and are slow to fit."""
    parts = design.partitions
    cuts_across = not parts.fixes(key, ANIMAL) and not parts.fixes(ANIMAL, key)
    return cuts_across and key not in design.principal and parts.count(key) > _MANY_LEVELS
