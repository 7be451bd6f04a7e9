"""What a survival fit would be, for an ethogram or for tracks that are not yet decoded."""

from analysis.core.record import Preview
from analysis.models.budget import planning as budgets
from analysis.models.budget.spec import BudgetSpec
from analysis.models.survival.planning import make_plan
from analysis.models.survival.spec import SurvivalSpec
from tracks import Dataset
from tracks.parts import Bouts


def plan_design(dataset: Dataset, spec: SurvivalSpec) -> Preview:
    """An ethogram's full plan. Tracks have no stays yet, so they get their budgets' design."""
    if dataset.has(Bouts):
        return make_plan(dataset, spec).describe()
    # Tracks have no stays until they are decoded, but their design is that of their budgets.
    known = {*dataset.covariates, "animal"}
    alike = BudgetSpec(
        treatment=tuple(name for name in spec.treatment if name in known),
        grouped_by=tuple(name for name in spec.grouped_by if name in known),
    )
    return {**budgets.plan_design(dataset, alike), "formula": spec.formula}
