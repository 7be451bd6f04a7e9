"""The model that a spec asks for, among its rivals: other numbers of states, and simpler ones."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.core.progress import Report
from analysis.hmm.chain.switching import Switching
from analysis.hmm.decoder import decode
from analysis.hmm.estimation.cross_validation import held_out_scores
from analysis.hmm.estimation.modes import LaplaceApproximation, LocalMode, approximate_posterior
from analysis.hmm.setup import Setup
from analysis.inference.ranking import rank_by
from analysis.models.hidden_states.checking.checks import predictive_checks
from analysis.models.hidden_states.checking.residuals import pseudo_residuals, residual_misfit
from analysis.models.hidden_states.inputs.preparation import prepare, with_covariates
from analysis.models.hidden_states.planning import Plan, plan_switching
from analysis.models.hidden_states.selection.structure import Structure, find_structures
from analysis.models.hidden_states.spec import FlightSpec, MovementSpec
from analysis.regression.formulas import columns_of, parse_formula
from analysis.regression.study.formulas import fixed_columns, written_key
from tracks import Dataset, InputError
from tracks.gps.local_time import at_steps

_APPROXIMATE_DRAWS, _FEWEST_STEPS = 100, 100


class Candidate(NamedTuple):
    setup: Setup
    formula: str
    dwell: bool

    @property
    def name(self) -> str:
        stays = "typical stay lengths" if self.dwell else "geometric stays"
        return f"{self.setup.switching.states} states, {stays}, " + (
            "no covariates" if self.formula == "1" else self.formula
        )


class Choice(NamedTuple):
    """
    Attributes
    ----------
    plan, means
        Of the formula for switching, and of each measure's formula for its means.
    stays
        The check of stay durations, for the rivals that have as many states.
    """

    laplace: LaplaceApproximation
    plan: Plan
    means: dict[str, Plan]
    structure: Structure
    candidates: pd.DataFrame | None = None
    stays: dict[str, pd.DataFrame] = {}


def choose(
    dataset: Dataset,
    spec: FlightSpec | MovementSpec,
    rng: np.random.Generator,
    report: Report,
    *,
    compare: bool,
) -> Choice:
    """Of a range of states, it takes the fewest within two standard errors of the best."""
    prepared = prepare(dataset, spec)
    stepped = at_steps(dataset, prepared.setups[0].steps)
    fewest = 2 if isinstance(spec, FlightSpec) else prepared.setups[0].switching.states
    for text in (spec.switching_formula(), *spec.candidate):  # Refused before any time is spent.
        with_covariates(replace(prepared.setups[0], switching=Switching(fewest)), dataset, text)
    structures = find_structures(dataset, spec, prepared.setups, rng, report)
    setups = [it.setup for it in structures]
    plan = plan_switching(stepped, spec, setups[-1].switching.states)
    formula = plan.formula
    own = [
        Candidate(with_covariates(setup, dataset, formula), formula, spec.dwell) for setup in setups
    ]
    variants = _variants(spec, formula) if compare else []
    if len(own) == 1 and not variants:
        laplace = approximate_posterior(own[0].setup, spec.dwell, rng, report, structures[0].modes)
        return Choice(laplace, plan, prepared.means, structures[0])
    if len(setups[0].steps) < _FEWEST_STEPS:
        raise InputError(
            f"Comparing models takes at least {_FEWEST_STEPS} steps. Add data, or use the default "
            "settings."
        )

    judged: dict[str, _Judged] = {}

    def judge(candidate: Candidate, modes: list[LocalMode]) -> None:
        stage = f" (model {len(judged) + 1} of {len(own) + len(variants)})"
        laplace = approximate_posterior(
            candidate.setup,
            candidate.dwell,
            rng,
            lambda at: report(at._replace(stage=at.stage + stage)),
            modes,
        )
        judged[candidate.name] = _judge(laplace, spec.seed, rng)

    for candidate, structure in zip(own, structures, strict=True):
        judge(candidate, structure.modes)
    close = _rank(judged).query("-difference <= 2 * difference_se")["model"]
    at = next(at for at, candidate in enumerate(own) if candidate.name in set(close))
    name, laplace = own[at].name, judged[own[at].name].laplace
    for text, dwell in variants:
        judge(Candidate(with_covariates(setups[at], dataset, text), text, dwell), laplace.modes)
    table = _rank(judged)
    rivals = {other: it.stays for other, it in list(judged.items())[len(own) :]}
    table = table.assign(shown=table["model"] == name)
    return Choice(laplace, plan, prepared.means, structures[at], table, rivals)


def _variants(spec: FlightSpec | MovementSpec, formula: str) -> list[tuple[str, bool]]:
    """Other formulas, and whether each has typical stay lengths.

    Columns that were only named get no rival. Held-out stretches come from the same animals, so
    they cannot judge an effect at its own level, as the contrasts do.
    """
    texts = list(spec.candidate)
    if spec.formula or spec.candidate or not (spec.switching_by or spec.daily_cycle):
        texts.insert(0, _baseline(formula))
    variants = [(formula, False), *((text, spec.dwell) for text in texts)]
    return [it for it in dict.fromkeys(variants) if it != (formula, spec.dwell)]


def _baseline(text: str) -> str:
    """Without the covariates, which must not win merely because animals differ."""
    formula = parse_formula(text)
    treatments = set(fixed_columns(formula))
    keys = [columns_of([grouping.by]) for grouping in formula.groupings if treatments]
    terms = [f"(1|{written_key(key)})" for key in keys if treatments.isdisjoint(key)]
    return " + ".join(dict.fromkeys(terms)) or "1"


class _Judged(NamedTuple):
    laplace: LaplaceApproximation
    scores: np.ndarray
    facts: dict[str, object]
    stays: pd.DataFrame


def _judge(laplace: LaplaceApproximation, seed: int, rng: np.random.Generator) -> _Judged:
    """With draws from the normal approximation at the mode."""
    positions = rng.standard_normal((_APPROXIMATE_DRAWS, len(laplace.centre)))
    decoded = decode(laplace.setup, np.array([laplace.parameters(it) for it in positions]), rng)
    checked = predictive_checks(decoded, seed)
    facts: dict[str, object] = {
        "states": len(decoded.states),
        **residual_misfit(pseudo_residuals(decoded, seed)),
        "misfits": ", ".join(it.name for it in checked.findings if it.suits != "yes"),
    }
    return _Judged(laplace, held_out_scores(laplace), facts, checked.stays)


def _rank(judged: dict[str, _Judged]) -> pd.DataFrame:
    facts = pd.DataFrame([each.facts for each in judged.values()])
    table = rank_by(list(judged), np.array([each.scores for each in judged.values()]), **facts)
    return table.rename(columns={"formula": "model"})
