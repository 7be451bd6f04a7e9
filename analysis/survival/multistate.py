"""The survival analysis, from a dataset of bouts to a result."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis.budgets.groups import budget_groups
from analysis.budgets.observed import observed_budget
from analysis.exploring.timeline import bout_timeline
from analysis.intervals import mean_and_interval
from analysis.mixed.effects import random_effects
from analysis.progress import SUMMARISING, Progress, Report
from analysis.ranking import rank
from analysis.results import Result
from analysis.survival import answers, curves
from analysis.survival.checks import predictive_checks
from analysis.survival.days import simulated_days
from analysis.survival.inference import Fitted, infer, pool
from analysis.survival.observed import observed_curves
from analysis.survival.planning import Plan, make_plan
from analysis.survival.pointwise import score_stays
from analysis.survival.prediction import POPULATION, TYPICAL, Risk, risks_of
from analysis.survival.sequences import likeliest_sequences
from analysis.survival.settings import AS_OBSERVED
from analysis.survival.smooths import smooth_table
from analysis.survival.spec import SurvivalSpec
from analysis.survival.variances import variance_table
from tracks import Dataset
from tracks.errors import quoted
from tracks.ethograms.budgets import channels, denominator, in_channel

Tables = dict[str, pd.DataFrame]


def fit_survival(
    dataset: Dataset, spec: SurvivalSpec, saved: Mapping[str, Any] | None, report: Report
) -> Result:
    if dataset.kind == "ethogram":
        return _fit_ethogram(dataset, spec, report)
    from analysis.movement import bridge, reporting  # An ethogram needs none of their kernels.

    def afterwards(progress: Progress) -> None:
        done = bridge.DECODING_SHARE
        report(progress._replace(fraction=done + (1 - done) * progress.fraction))

    states = bridge.find_states(dataset, spec, saved, report)
    result = _fit_ethogram(
        bridge.as_ethogram(dataset, states.decoded, spec.sequences, spec.seed), spec, afterwards
    )
    return states.beneath(result, reporting.overview(dataset, states.decoded))


def _fit_ethogram(dataset: Dataset, spec: SurvivalSpec, report: Report) -> Result:
    plan, all_channels = make_plan(dataset, spec), channels(dataset)
    dataset = in_channel(dataset, spec.channel)
    fitted = _infer(plan, 0, spec, report)
    ranking = {"candidates": _rank(plan, fitted, spec, report)} if spec.candidate else {}
    report(SUMMARISING)
    stays, posterior, predictor = fitted.stays, fitted.mixed.posterior, fitted.cells.predictor
    risks, competing = list(risks_of(fitted)), spec.scheme == "competing"
    checks, findings = predictive_checks(risks, competing, spec.seed)
    tables = {
        "parameters": posterior.table(),
        "priors": plan.models[0].prior_table,
        "budget": observed_budget(dataset),
        "timeline": bout_timeline(dataset, budget_groups(dataset, "observation")),
        **_predictions(plan, fitted, risks, competing),
        "observed_curves": observed_curves(risks, competing),
        "variances": variance_table(fitted),
        "frailties": random_effects(
            fitted.mixed, {it: predictor.span(it) for it in predictor.groups}
        ),
        "smooths": smooth_table(fitted),
        "days": simulated_days(fitted, spec.seed) if competing else pd.DataFrame(),
        "checks": checks,
        **posterior.trace_tables(),
        **ranking,
    }
    states = {*tables["budget"]["state"], *stays.transitions["from"], *stays.transitions["to"]}
    summary = posterior.diagnosis.summary() | {
        "model": spec.model,
        "notes": _data_notes(dataset, all_channels) + stays.notes + plan.warnings,
        "checks": findings,
        "denominator": denominator(dataset),
        "states": sorted(states),
        "formula": stays.formula.text,
        "shape_formula": stays.shape_formula.text,
        "stays": len(stays.table),
        "censored": int(stays.table["next"].isna().sum()),
        "animals": stays.table["animal"].nunique(),
    }
    return Result(
        summary, {name: it for name, it in tables.items() if len(it)}, posterior.to_arviz()
    )


def _infer(plan: Plan, at: int, spec: SurvivalSpec, report: Report) -> Fitted:
    model = plan.models[at]
    drawn = [(model.stays, model.cells), *model.others]
    count, fits = len(plan.models) * len(drawn), list[Fitted]()

    def within(progress: Progress) -> None:
        each_s, done = model.seconds() / len(drawn), at + len(fits)
        later_s = sum(each.seconds() for each in plan.models[at + 1 :]) + each_s * (
            len(drawn) - len(fits) - 1
        )
        left_s = each_s if progress.seconds_left is None else progress.seconds_left
        stage = (
            progress.stage
            + f" ({'sequence' if model.others else 'model'} {done + 1} of {count})" * (count > 1)
        )
        report(Progress(stage, (done + progress.fraction) / count, left_s + later_s))

    for stays, cells in drawn:
        own = {"sampling_limit_s": spec.sampling_limit_s / count, "seed": spec.seed + len(fits)}
        fits.append(infer(stays, cells, model.priors, spec.model_copy(update=own), within))
    return pool(fits) if model.others else fits[0]


def _rank(plan: Plan, main: Fitted, spec: SurvivalSpec, report: Report) -> pd.DataFrame:
    scores, verdicts = [], []
    for at in range(len(plan.models)):
        fitted = _infer(plan, at, spec, report) if at else main
        scores.append(score_stays(fitted))
        verdicts.append(fitted.mixed.posterior.diagnosis.summary()["verdict"])
    names = [f"{model.stays.family}: {model.stays.formula.text}" for model in plan.models]
    return rank(names, scores, verdicts)


def _predictions(plan: Plan, fitted: Fitted, risks: list[Risk], competing: bool) -> Tables:
    tables: Tables = {}
    draws, curve_parts, answer_parts = {}, {}, {}
    for setting in [AS_OBSERVED, *plan.settings]:
        for animals in [POPULATION, TYPICAL][: 1 + bool(fitted.cells.predictor.groups)]:
            key = (setting.name, animals)
            outcomes = {risk: it for risk in risks if (it := risk.predict(setting, animals))}
            if not outcomes:
                continue
            draws[key] = answers.answer_draws(outcomes, competing)
            answer_parts[key] = answers.answer_table(draws[key], outcomes, setting)
            curve_parts[key] = curves.curve_table(outcomes, competing)
            if not tables:
                tables["curves"] = curve_parts[key]
                tables["transitions"] = _transitions(fitted, draws[key], competing)
                tables["hazard_ratios"] = curves.hazard_ratios(outcomes, plan.hazard_pairs)
                if competing:
                    tables["sequences"] = likeliest_sequences(fitted, outcomes)
    for name, parts in [("answers", answer_parts), ("curves_by_setting", curve_parts)]:
        stacked = pd.concat(parts, names=["setting", "animals"])
        tables[name] = stacked.reset_index(level=[0, 1]).reset_index(drop=True)
    return tables | {"contrasts": answers.contrast_table(draws, plan.settings)}


def _transitions(fitted: Fitted, draws: pd.DataFrame, competing: bool) -> pd.DataFrame:
    exits = fitted.stays.transitions
    columns = dict.fromkeys(["probability", "lower", "upper"], float("nan"))
    if competing:
        keys = [(*pair, "probability") for pair in zip(exits["from"], exits["to"], strict=True)]
        return exits[["from", "to"]].assign(
            **mean_and_interval(draws[keys].to_numpy(), "probability"), count=exits["count"]
        )
    return exits[["from", "to"]].assign(**columns, count=exits["count"])


def _data_notes(dataset: Dataset, all_channels: dict[str, list[str]]) -> list[str]:
    bouts, notes = dataset.table, []
    if len(all_channels) > 1:
        channel = bouts["channel"].iloc[0]
        notes.append(
            f"This is channel '{channel}' of {len(all_channels)}: {quoted(all_channels[channel])}. "
            "The other behaviours go on beside these; choose their channel to model them."
        )
    gap_follows = bouts.groupby("observation")["kind"].shift(-1) == "uncoded"
    if (share := gap_follows[bouts["kind"] == "state"].mean()) > 0.05:
        notes.append(
            f"{share:.0%} of the stays end in uncoded time. They count as cut off, so the curves "
            "show how long stays would last if only a coded behaviour could end them. To model "
            "every end, give the uncoded time a name when reading the file (--uncoded-as)."
        )
    return notes
