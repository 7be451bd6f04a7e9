"""The answers in each scenario, for the population and for a typical animal, as tables."""

from collections.abc import Mapping, Sequence

import pandas as pd

from analysis.core.intervals import mean_and_interval
from analysis.models.survival.answers import curves
from analysis.models.survival.answers import quantities as answers
from analysis.models.survival.answers.contrasts import contrast_table
from analysis.models.survival.answers.observed import Key
from analysis.models.survival.answers.population import population_draws, typical_draws
from analysis.models.survival.answers.prediction import POPULATION, TYPICAL, Prediction, Risk
from analysis.models.survival.answers.sequences import likeliest_sequences
from analysis.models.survival.inference import Fitted
from analysis.models.survival.planning import Plan
from analysis.models.survival.spec import SurvivalSpec
from analysis.models.survival.stays.scenarios import AS_OBSERVED, Scenario

_MOST_CELLS, _MOST_CELLS_IN_A_SCENARIO = 5000, 1000


def answer_tables(
    plan: Plan,
    fitted: Fitted,
    risks: Sequence[Risk],
    missed: Mapping[tuple[str, str], list[Key]],
    spec: SurvivalSpec,
) -> dict[str, pd.DataFrame]:
    """`missed` has the answers that the model gets wrong, by group and level."""
    competing, latents = (
        spec.scheme == "competing",
        {POPULATION: population_draws(fitted, spec.seed)},
    )
    if fitted.cells.predictor.groups:
        latents[TYPICAL] = typical_draws(fitted)
    tables: dict[str, pd.DataFrame] = {}
    draws, curve_parts, answer_parts = {}, {}, {}
    for scenario in [AS_OBSERVED, *plan.scenarios]:
        if not (known := [risk for risk in risks if _speaks_of(risk, scenario)]):
            continue
        most = _MOST_CELLS_IN_A_SCENARIO if scenario.values else _MOST_CELLS
        prediction = Prediction(fitted, [risk.sample(most) for risk in known], scenario.values)
        own_missed = missed.get((scenario.variable or "all", scenario.level), [])
        for animals, latent in latents.items():
            key, outcomes = (
                (scenario.name, animals),
                dict(zip(known, prediction.outcomes(latent), strict=True)),
            )
            draws[key] = answers.answer_draws(outcomes, competing)
            answer_parts[key] = answers.answer_table(draws[key], known, scenario.values)
            answer_parts[key]["misfit"] = [each in own_missed for each in draws[key].columns]
            curve_parts[key] = curves.curve_table(outcomes, competing)
            if not tables:
                tables["curves"] = curve_parts[key]
                tables["transitions"] = _transitions(fitted, draws[key], competing)
                tables["hazard_ratios"] = curves.hazard_ratios(outcomes, plan.hazard_pairs)
                if competing:
                    tables["sequences"] = likeliest_sequences(fitted, outcomes, latent)
    for name, parts in [("answers", answer_parts), ("curves_by_setting", curve_parts)]:
        stacked = pd.concat(parts, names=["setting", "animals"])
        tables[name] = stacked.reset_index(level=[0, 1]).reset_index(drop=True)
    return tables | {"contrasts": contrast_table(draws, answer_parts, plan.scenarios, plan.judging)}


def _speaks_of(risk: Risk, scenario: Scenario) -> bool:
    """The data say nothing of a state's stays in a class that never had any."""
    classes = {name: value for name, value in scenario.values.items() if isinstance(value, str)}
    return len(risk.having(classes)) > 0


def _transitions(fitted: Fitted, draws: pd.DataFrame, competing: bool) -> pd.DataFrame:
    exits = fitted.stays.transitions
    columns = dict.fromkeys(["probability", "lower", "upper"], float("nan"))
    if competing:
        keys = [(*pair, "probability") for pair in zip(exits["from"], exits["to"], strict=True)]
        return exits[["from", "to"]].assign(
            **mean_and_interval(draws[keys].to_numpy(), "probability"), count=exits["count"]
        )
    return exits[["from", "to"]].assign(**columns, count=exits["count"])
