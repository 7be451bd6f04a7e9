"""Which bouts tell something about durations, and the design and formulas that go with them."""

from collections.abc import Sequence

import pandas as pd

from analysis.models.survival.spec import SurvivalSpec, split_transition
from analysis.models.survival.stays.asked import Asked, what_is_asked
from analysis.models.survival.stays.columns import bout_columns
from analysis.models.survival.stays.imputation import as_in_the_paper
from analysis.models.survival.stays.questions import write_formula
from analysis.models.survival.stays.table import Stays
from analysis.regression.formulas import Formula, parse_formula
from analysis.regression.own_columns import grouping_key
from analysis.regression.study.design import StudyDesign, find_design
from analysis.regression.variables import is_unknown, kinds_of, typed
from tracks import Dataset, InputError, ReadOptions
from tracks.errors import quoted
from tracks.ethograms.pieces.flicker import minimum_bout_s

MAX_TRANSITIONS = 500
_FEWEST_EVENTS = 10
# As a multiple of the median animal's time.
_MOST_WATCHED = 2


def select_stays(dataset: Dataset, specs: Sequence[SurvivalSpec]) -> list[Stays]:
    """The same stays for each spec, so that their models compare. They differ only in the model."""
    bouts, columns, spec = dataset.table, bout_columns(dataset), specs[0]
    notes: list[str] = []
    bouts = bouts.assign(sequence=bouts.get("sequence", 0))
    copies = bouts["sequence"].nunique()
    bouts = bouts.assign(next=_without_impossible(bouts, spec, notes))
    usable = (bouts["kind"] == "state") & ((bouts["duration_s"] > 0) | bouts["next"].notna())
    if (unknown := usable & ~bouts["start_known"]).any():
        usable &= ~unknown
        notes.append(
            f"{unknown.sum() // copies:,} stays may have begun before they were first seen. They "
            "count in the budget, but not in the durations."
        )
    asked = what_is_asked(dataset, specs, columns, bouts, notes)
    for name in asked.columns:
        if (lacking := usable & is_unknown(columns[name], asked.factors)).any():
            usable &= ~lacking
            notes.append(
                f"{-(-lacking.sum() // copies):,} stays have no value for '{name}', and are left "
                "out."
            )

    transitions = _possible_transitions(bouts[usable], spec, notes)
    has_exit = bouts["behaviour"].isin(transitions["from"])
    if never_left := sorted(bouts["behaviour"][usable & ~has_exit].unique()):
        notes.append(f"No exit from {quoted(never_left)} was seen, so its stays are not modelled.")
    bouts = bouts[usable & has_exit].reset_index(drop=True)
    columns = columns[usable & has_exit].reset_index(drop=True)
    design = _design(dataset, columns[bouts["sequence"] == 0], asked, spec.grouped_by)
    formulas = [
        it or parse_formula(write_formula(design, transitions, spec.scheme == "paper"))
        for it in asked.formulas
    ]
    table = bouts[["next", "duration_s", "animal", "observation", "sequence"]].assign(
        state=bouts["behaviour"],
        risk=bouts["behaviour"],
        floor_s=minimum_bout_s(bouts["behaviour"], ReadOptions(**dataset.options)),
    )
    table["duration_s"] = table["duration_s"].clip(lower=table["floor_s"])
    columns = _named_columns(columns, [*formulas, asked.shape_formula], asked.factors)
    if spec.scheme == "paper":
        table, columns, transitions = as_in_the_paper(table, columns, transitions, notes)
    is_unshrunk = "interaction_scale=none" in [it.replace(" ", "") for it in spec.prior]
    table["weight"] = _weights(table)
    return [
        Stays(
            table,
            columns,
            transitions,
            formula,
            Formula("", ())
            if each.chosen_family() in ("free", "exponential")
            else asked.shape_formula,
            each.chosen_family(),
            design,
            notes,
            shrinks=not is_unshrunk,
        )
        for each, formula in zip(specs, formulas, strict=True)
    ]


def _design(
    dataset: Dataset, columns: pd.DataFrame, asked: Asked, grouped_by: Sequence[str]
) -> StudyDesign:
    kinds = kinds_of(dataset)
    kinds |= {name: "category" for name in asked.factors if kinds.get(name) == "quantity"}
    values = {name: typed(columns[name], asked.factors) for name in asked.treatments}
    return find_design(columns.assign(**values), kinds, asked.treatments, grouped_by)


def _named_columns(
    columns: pd.DataFrame, formulas: Sequence[Formula], factors: set[str]
) -> pd.DataFrame:
    values = {"state", *(it.column for each in formulas for it in each.variables)}
    groups = {name for each in formulas for name in each.group_columns}
    return pd.DataFrame(
        {name: typed(columns[name], factors) for name in sorted(values - {"transition"})}
        | {
            grouping_key(name): columns[name].astype(str)
            for name in sorted(groups - {"transition"})
        }
    )


def _weights(table: pd.DataFrame) -> pd.Series:
    """So that no animal counts for more because she was watched far longer than is usual.

    Where animals have only a few stays each, those decided how long they were watched.
    """
    by_animal = table.groupby(["sequence", "animal"])["duration_s"]
    if by_animal.size().median() < _FEWEST_EVENTS:
        return pd.Series(1.0, table.index)
    most_s = _MOST_WATCHED * by_animal.sum().median()
    return (most_s / by_animal.transform("sum")).clip(upper=1)


def _without_impossible(bouts: pd.DataFrame, spec: SurvivalSpec, notes: list[str]) -> pd.Series:
    if not spec.drop_transition:
        return bouts["next"]
    names = bouts["behaviour"] + ">" + bouts["next"]
    if unseen := set(spec.drop_transition) - set(names.unique()):
        raise InputError(
            f"The data have no transition {quoted(unseen)} to drop. Check its spelling."
        )
    impossible = names.isin(spec.drop_transition)
    notes.append(
        f"{-(-impossible.sum() // bouts['sequence'].nunique()):,} stays end in an impossible way, "
        "and count as cut off."
    )
    return bouts["next"].mask(impossible)


def _possible_transitions(
    bouts: pd.DataFrame, spec: SurvivalSpec, notes: list[str]
) -> pd.DataFrame:
    counts = bouts.groupby(["behaviour", "next"]).size()
    if counts.sum() < _FEWEST_EVENTS or not (bouts["duration_s"] > 0).any():
        raise InputError(
            f"Too few stays: {counts.sum()} are seen from their start to a change of behaviour, "
            f"and the model needs {_FEWEST_EVENTS} that last some time. Upload longer "
            "observations. " + " ".join(notes)
        )
    added = [split_transition(text) for text in spec.add_transition]
    sources = set(bouts["behaviour"].unique())
    states = sources | set(bouts["next"].dropna().unique())
    for source, target in added:
        if source not in sources or target not in states:
            raise InputError(f"In {source}>{target}, use the states {quoted(sorted(states), 40)}.")
    counts = counts.reindex(sorted({*counts.index, *added}), fill_value=0)
    if len(counts) > MAX_TRANSITIONS:
        raise InputError(
            f"The {len(states)} behaviours make {len(counts):,} transitions, over "
            f"the limit of {MAX_TRANSITIONS}. Check the behaviour column, or merge rare behaviours."
        )
    table = counts.rename_axis(["from", "to"]).reset_index(name="count")
    return table.assign(name=table["from"] + ">" + table["to"], risk=table["from"])
