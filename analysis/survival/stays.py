"""Which bouts tell something about durations, and the variables that formulas ask of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from analysis.formulas import Formula, parse_formula, written
from analysis.study.design import StudyDesign, find_design
from analysis.study.formulas import fixed_columns
from analysis.survival.columns import bout_columns, spells_out_the_exit
from analysis.survival.imputation import as_in_the_paper
from analysis.survival.questions import write_formula
from analysis.survival.spec import FACTORS, OUTCOMES, Family, SurvivalSpec, split_transition
from analysis.variables import evaluate, factors_of, is_unknown, kinds_of, typed
from tracks import Dataset, InputError, ReadOptions
from tracks.errors import quoted
from tracks.ethograms.flicker import minimum_bout_s

MAX_TRANSITIONS = 500
_FEWEST_EVENTS = 10
# As a multiple of the median animal's time.
_MOST_WATCHED = 2


@dataclass(frozen=True)
class Stays:
    """
    Attributes
    ----------
    table
        `state`, `next` (missing where censored), `duration_s`, `animal`, `observation`, `floor_s`
        (a shorter stay would not have been recorded), `risk`, which names its possible exits,
        and its `weight` in the population.
        Decoded tracks have the stays of several drawn sequences, told apart by `sequence`.
    columns
        For the same rows, `state` and the typed values of each column that the formulas name.
    transitions
        `from`, `to`, `name`, `risk` and `count` for each possible transition, in order.
    scaled_by
        The columns whose means and SDs `center` and `scale` use, if these are not its own.
    shrinks
        Whether a prior holds the interactions with the transition, so that none need be left out.
    """

    table: pd.DataFrame
    columns: pd.DataFrame
    transitions: pd.DataFrame
    formula: Formula
    shape_formula: Formula
    family: Family
    design: StudyDesign
    notes: list[str]
    scaled_by: pd.DataFrame | None = None
    shrinks: bool = True

    def variables(self, columns: pd.DataFrame) -> pd.DataFrame:
        """As a predictor wants them, but for `transition`. The rows may be other than our own."""
        fitted = self.columns if self.scaled_by is None else self.scaled_by
        variables = {
            str(each): evaluate(each, columns[each.column], fitted[each.column])
            for each in self.formula.variables + self.shape_formula.variables
            if each.column != "transition"
        }
        for name in set(self.formula.group_columns) - {"transition"}:
            variables[f"|{name}"] = columns[f"|{name}"]
        return pd.DataFrame(dict(sorted(variables.items())), columns.index)

    def of_sequence(self, number: int) -> "Stays":
        own = self.table["sequence"] == number
        table, columns = (it[own].reset_index(drop=True) for it in (self.table, self.columns))
        counts = self.transitions["name"].map((table["state"] + ">" + table["next"]).value_counts())
        transitions = self.transitions.assign(count=counts.fillna(0).astype(int))
        return replace(
            self, table=table, columns=columns, transitions=transitions, scaled_by=self.columns
        )

    @property
    def resolution_s(self) -> float:
        """The clock's tick, for all that the data show: a stay of zero was shorter than this."""
        return float(self.table["duration_s"][self.table["duration_s"] > 0].min())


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
            "count in "
            "the budget, but not in the durations."
        )
    typed_formulas = [
        each.formula and _by_transition(each.formula, columns, bouts, notes) for each in specs
    ]
    shape_formula = _by_transition(spec.shape_formula or "0 + state", columns, bouts, notes)
    treatments = [*spec.treatment, "previous"] if spec.memory else [*spec.treatment]
    if typed_formulas[0]:
        treatments = fixed_columns(typed_formulas[0], OUTCOMES)
    treatments = [name for name in treatments + shape_formula.columns if name not in OUTCOMES]
    given = [each for each in (*typed_formulas, shape_formula) if each]
    factors, asked = _factors(dataset, given), [name for each in given for name in each.columns]
    for name in dict.fromkeys([*treatments, *spec.grouped_by, *asked]):
        if name != "transition" and (lacking := usable & is_unknown(columns[name], factors)).any():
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
    numbers = {name: typed(columns[name], factors) for name in treatments}
    kinds = kinds_of(dataset)
    kinds |= {name: "category" for name in factors if kinds.get(name) == "quantity"}
    seen = columns.assign(**numbers)[bouts["sequence"] == 0]
    design = find_design(seen, kinds, treatments, spec.grouped_by)
    formulas = [
        it or parse_formula(write_formula(design, transitions, spec.scheme == "paper"))
        for it in typed_formulas
    ]
    table = bouts[["next", "duration_s", "animal", "observation", "sequence"]].assign(
        state=bouts["behaviour"],
        risk=bouts["behaviour"],
        floor_s=minimum_bout_s(bouts["behaviour"], ReadOptions(**dataset.options)),
    )
    table["duration_s"] = table["duration_s"].clip(lower=table["floor_s"])
    columns = _named_columns(columns, [*formulas, shape_formula], factors)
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
            Formula("", ()) if each.chosen_family() in ("free", "exponential") else shape_formula,
            each.chosen_family(),
            design,
            notes,
            shrinks=not is_unshrunk,
        )
        for each, formula in zip(specs, formulas, strict=True)
    ]


def _factors(dataset: Dataset, formulas: Sequence[Formula]) -> set[str]:
    """The columns that are classes: by their kind, unless a formula says otherwise."""
    functions = {
        it.column: it.function for each in formulas for it in each.variables if it.function
    }
    numbers = {name for name, function in functions.items() if function != "factor"}
    numbers |= {smooth.column for each in formulas for smooth in each.smooths}
    return {*FACTORS, *({*factors_of(dataset), *functions} - numbers)}


def _named_columns(
    columns: pd.DataFrame, formulas: Sequence[Formula], factors: set[str]
) -> pd.DataFrame:
    values = {"state", *(it.column for each in formulas for it in each.variables)}
    groups = {name for each in formulas for name in each.group_columns}
    return pd.DataFrame(
        {name: typed(columns[name], factors) for name in sorted(values - {"transition"})}
        | {f"|{name}": columns[name].astype(str) for name in sorted(groups - {"transition"})}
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


def _by_transition(
    text: str, columns: pd.DataFrame, bouts: pd.DataFrame, notes: list[str]
) -> Formula:
    """As a covariate, a column that tells the exit would give the outcome away."""
    for name in parse_formula(text).columns:
        if name not in FACTORS and spells_out_the_exit(columns[name], bouts):
            spelling = rf"`{re.escape(name)}`|(?<![\w.`]){re.escape(written(name))}(?![\w.`])"
            text = re.sub(spelling, "transition", text)
            if (note := f"'{name}' is taken as the transition.") not in notes:
                notes.append(note)
    formula = parse_formula(re.sub(r"factor\( *transition *\)", "transition", text))
    for variable in formula.variables:
        if variable.column == "transition" and variable.function:
            raise InputError(f"Write transition in place of {variable}.")
    return formula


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


def with_exits(profiles: pd.DataFrame, transitions: pd.DataFrame) -> pd.DataFrame:
    """A row for each exit of each profile's `|risk`, numbered in `|profile` and `|exit`."""
    exits = pd.DataFrame(
        {"|risk": transitions["risk"], "|exit": transitions.index}
        | dict.fromkeys(["transition", "|transition"], transitions["name"])
    )
    return profiles.assign(**{"|profile": range(len(profiles))}).merge(exits, "left", "|risk")
