"""Comparing treatments, from a dataset to a result."""

from typing import cast

import pandas as pd

from analysis.core.arrays import Integers
from analysis.core.progress import SUMMARISING, Report
from analysis.core.results import Result
from analysis.core.saved_models import Reusable
from analysis.core.wording import length_of_time, listed
from analysis.models.compare import measures, power
from analysis.models.compare.planning import Plan, make_plan, plan_of_bouts
from analysis.models.compare.spec import CompareSpec
from analysis.models.compare.summary import CompareSummary
from analysis.models.compare.watches import ESTIMATED, UNSEEN
from analysis.regression.study import description
from analysis.regression.study.design import ANIMAL, StudyDesign
from analysis.regression.study.replicate_means import (
    MOST_LEVELS,
    Compared,
    Ratios,
    compare_levels,
    replicates_of,
    with_search,
)
from analysis.sequences.bout_criteria import pause_tables
from analysis.sequences.budget import groups_with
from analysis.sequences.observed import observed_budget
from analysis.sequences.population.replicates import renumbered
from analysis.sequences.subjects import subject_tables
from analysis.sequences.timeline_table import bout_timeline, counted_time
from analysis.sequences.timelines import decoded_timeline
from tracks import Dataset
from tracks.errors import quoted
from tracks.ethograms.budgets import channels, denominator, in_channel
from tracks.parts import Bouts

# With fewer bouts than this in a whole study, replicates may agree by mere chance.
_FEWEST_BOUTS = 10
_PERIODS = ("period", "round", "trial", "session", "day")


def run(dataset: Dataset, spec: CompareSpec, earlier: Reusable | None, report: Report) -> Result:
    """Of an ethogram, or of tracks once their states have been found."""
    if dataset.has(Bouts):
        return _of_an_ethogram(dataset, spec)
    from analysis.models.states.found import find_states  # It loads the decoders' kernels.

    found = find_states(dataset, spec, earlier, report)
    report(SUMMARISING)
    timeline = decoded_timeline(found.dataset, found.sequences)
    plan = make_plan(timeline.circumstances, timeline.lengths, spec)
    ratios = measures.of_tracks(
        timeline, found.sequences, plan.usable, _occasions(plan.design, spec)
    )
    tables = found.overview(spec.treatment, spec.grouped_by) | found.transitions(spec.seed)
    return found.add_to(_compare(plan, ratios, spec), tables)


def _of_an_ethogram(dataset: Dataset, spec: CompareSpec) -> Result:
    plan = plan_of_bouts(dataset, spec)
    usable, parts = dataset.where(pd.Series(plan.usable)), plan.design.partitions
    watches = parts.codes(("observation", *spec.treatment))
    ratios = measures.of_an_ethogram(usable, _occasions(plan.design, spec), watches)
    result = _compare(plan, ratios, spec)
    groups = groups_with(dataset, spec.treatment)
    tables = {"timeline": bout_timeline(dataset, groups)}
    if channels(dataset):
        main = in_channel(dataset, None)
        tables["budget"] = observed_budget(main, (), spec.treatment, spec.grouped_by)
        tables["counted"] = counted_time(main, groups_with(main, spec.treatment))
    tables |= subject_tables(dataset) | pause_tables(dataset)
    summary = cast(CompareSummary, result.summary)
    summary["denominator"] = denominator(dataset)
    if len(known := list(channels(dataset).values())) > 1:
        summary["notes"].append(
            f"Of the {len(known)} channels, the budget is that of {quoted(known[0], 6)}. The "
            "comparison covers them all."
        )
    if dataset.layout != "scans":
        if not known:
            summary["notes"].append(UNSEEN)
        if (spans := measures.watch_spans(usable, watches)) is None:
            summary["notes"].append(ESTIMATED)
        else:
            summary["latency_limit_s"] = limit_s = measures.latency_limit_s(spans)
            result.tables["means"] = _capped(result.tables["means"], measures.LATENCY, limit_s)
            summary["notes"].append(_about_latencies(spans, limit_s))
    return Result(
        summary, result.tables | {name: it for name, it in tables.items() if len(it)}, None
    )


def _about_latencies(spans: pd.DataFrame, limit_s: float) -> str:
    note = (
        f"Latencies are cut off at {length_of_time(limit_s)}. Where a behaviour comes later or "
        "never, its latency counts as that long."
    )
    if short := int((spans["watched_s"] < limit_s).sum()):
        note += f" Shorter observations ({short:,} of {len(spans):,}) have none."
    return note


def _occasions(design: StudyDesign, spec: CompareSpec) -> Integers:
    keys = (*ANIMAL, design.observation, *spec.treatment, *spec.grouped_by)
    units = (replicates_of(design, name) for name in design.treatments)
    return renumbered(design.partitions.codes(keys), *units)


def _compare(plan: Plan, ratios: Ratios, spec: CompareSpec) -> Result:
    design, rare, compared = plan.design, _rare(ratios), dict[str, Compared]()
    notes = [*plan.notes]
    for name in design.treatments:
        own = compare_levels(design, ratios, name, beside := _beside(design, name, spec))
        if own.held_equal:
            notes.append(f"The levels of {name} are compared at equal {listed(own.held_equal)}.")
        if lost := [it for it in beside if it in spec.grouped_by and it not in own.held_equal]:
            notes.append(f"The data cannot hold {listed(lost)} equal between the levels of {name}.")
        if len(rows := own.contrasts):
            rows["searched"] &= ~rows["state"].isin(rare) & (name not in plan.unjudged)
        compared[name] = own
    means = pd.concat([it.means for it in compared.values()], ignore_index=True)
    tables = {
        "means": _capped(means, measures.SHARE, 1),
        "replicate_values": pd.concat(
            [_values(design, name, it, ratios) for name, it in compared.items()], ignore_index=True
        ),
    }
    contrasts = pd.concat([it.contrasts for it in compared.values()], ignore_index=True)
    if len(contrasts):
        tables["contrasts"] = with_search(contrasts)
        tables |= _power(design, compared, ratios, spec, int(contrasts["searched"].sum()))
    if rare:
        notes.append(f"{quoted(rare)} has under {_FEWEST_BOUTS} bouts, too few to name an effect.")
    summary: CompareSummary = {
        "model": spec.model,
        "states": list(ratios.names["state"].unique()),
        "notes": notes,
        "design": description.describe(design),
        "unjudged": list(plan.unjudged.values()),
        "confounded": description.confounded(design),
        "replicates": {name: description.noun(it.unit) for name, it in design.treatments.items()},
    }
    return Result(summary, tables, None)


def _capped(means: pd.DataFrame, measure: str, most: float) -> pd.DataFrame:
    upper = means["upper"]
    return means.assign(upper=upper.mask(means["measure"] == measure, upper.clip(upper=most)))


def _rare(ratios: Ratios) -> list[str]:
    is_few = (ratios.names["measure"] == measures.RATE) & (
        ratios.amounts.sum(axis=0) < _FEWEST_BOUTS
    )
    return list(ratios.names["state"][is_few])


def _beside(design: StudyDesign, name: str, spec: CompareSpec) -> list[str]:
    """The other treatments and the blocks, which hold replicates as rooms do pens, or cross them.

    A crossover's periods are blocks even if nobody names them.
    """
    parts, unit = design.partitions, design.treatments[name].unit
    periods = [
        it
        for it in parts.columns
        if it.casefold() in _PERIODS
        and not parts.fixes(unit, (name,))
        and 1 < parts.count((it,)) <= MOST_LEVELS
        and parts.fixes((design.observation,), (it,))
    ]
    named = [*spec.grouped_by, *periods] if unit else []
    blocks = [it for it in named if not parts.fixes((it,), unit)]
    return [it for it in dict.fromkeys([*design.treatments, *blocks]) if it != name]


def _values(design: StudyDesign, name: str, compared: Compared, ratios: Ratios) -> pd.DataFrame:
    cells, unit = compared.cells, list(design.treatments[name].unit)
    names = design.partitions.columns[unit].iloc[cells.first_rows].astype(str)
    about = pd.DataFrame({"variable": name, "level": cells.levels[name]})
    about["replicate"] = (
        [", ".join(it) for it in names.to_numpy()] if unit else cells.units.astype(str)
    )
    table = ratios.names.merge(about, how="cross")
    table = table.assign(value=cells.values.T.ravel(), animals=cells.animals.T.ravel())
    return table.dropna(subset="value")


def _power(
    design: StudyDesign,
    compared: dict[str, Compared],
    ratios: Ratios,
    spec: CompareSpec,
    searched: int,
) -> dict[str, pd.DataFrame]:
    parts, both = design.partitions, []
    for name, own in compared.items():
        if len(own.contrasts) and own.contrasts["searched"].any():
            unit = design.treatments[name].unit
            is_paired = bool(unit) and not parts.fixes(unit, (name,))
            holds = parts.fixes(ANIMAL, unit) and parts.count(unit) < parts.count(ANIMAL)
            plan = power.Plan(is_paired, bool(unit) and holds and not is_paired)
            both.append(
                power.power_tables(own, ratios.names, plan, spec.effects_percent(), searched)
            )
    return {
        name: pd.concat(tables, ignore_index=True)
        for name, tables in zip(("power", "sample_sizes"), zip(*both, strict=True), strict=False)
    }
