"""What a fit would be, and the study's design in plain words, before anything is fitted."""

from typing import Any

from analysis.fitting import Spec
from analysis.models.budget import planning as budgets
from analysis.models.budget.spec import BudgetSpec
from analysis.models.hidden_states import planning as switching
from analysis.models.hidden_states.spec import ApplySpec, FlightSpec, MovementSpec
from analysis.models.survival.planning import make_plan
from analysis.models.survival.spec import SurvivalSpec
from analysis.overruled import overruled_answers
from tracks import Dataset, InputError

_QUESTIONS = ("treatment", "grouped_by")


def plan(dataset: Dataset, spec: Spec) -> dict[str, Any]:
    """The `design`, the `formula` and any `warnings`; for an ethogram's stays, more besides."""
    if isinstance(spec, ApplySpec):
        raise InputError("Applying a fit changes nothing in it, so there is nothing to plan.")
    spec.check(outline := dataset.outline())
    planned = _plan_of(dataset, spec)
    return planned | {"warnings": [*overruled_answers(spec, outline), *planned["warnings"]]}


def _plan_of(
    dataset: Dataset, spec: FlightSpec | MovementSpec | SurvivalSpec | BudgetSpec
) -> dict[str, Any]:
    if isinstance(spec, BudgetSpec):
        return budgets.plan_design(dataset, spec)
    if not isinstance(spec, SurvivalSpec):
        return switching.plan_design(dataset, spec)
    if dataset.kind == "ethogram":
        return make_plan(dataset, spec).describe()
    # Tracks have no stays until they are decoded, but their design is that of their budgets.
    known = {*dataset.covariates, "animal"}
    columns = {name: [it for it in getattr(spec, name) if it in known] for name in _QUESTIONS}
    return budgets.plan_design(dataset, BudgetSpec(**columns)) | {"formula": spec.formula}
