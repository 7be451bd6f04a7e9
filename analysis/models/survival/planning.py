"""What a survival fit would be, worked out without fitting it. This does not import PyMC."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from analysis.core.record import Preview
from analysis.core.results import to_records
from analysis.models.survival.hazards.free.shape import FreeShape
from analysis.models.survival.hazards.parametric.shape import FamilyShape
from analysis.models.survival.hazards.shapes import Shape
from analysis.models.survival.priors import scale_priors
from analysis.models.survival.spec import OUTCOMES, SurvivalSpec, split_transition
from analysis.models.survival.stays.cells import Cells, collapse
from analysis.models.survival.stays.scenarios import Scenario, scenarios_for
from analysis.models.survival.stays.selection import select_stays
from analysis.models.survival.stays.table import Stays
from analysis.regression.mixed.problem import MixedPriors
from analysis.regression.study.description import describe
from analysis.regression.study.judging import Judging, judge
from tracks import Dataset, InputError
from tracks.errors import quoted
from tracks.ethograms.budgets import in_channel
from tracks.settings import split_pair

_RARE_BELOW, _FEW_LEVELS = 5, 5


@dataclass(frozen=True)
class Model:
    stays: Stays
    cells: Cells
    shape: Shape
    priors: MixedPriors
    prior_table: pd.DataFrame
    # Of decoded tracks: the other drawn sequences, which are fitted in turn and pooled.
    others: Sequence[tuple[Stays, Cells]] = ()

    def seconds(self) -> float:
        """Roughly, on two cores of a recent machine, with nothing to compile."""
        cells, rows = len(self.cells.events), 0
        if self.stays.family in ("gamma", "lognormal"):
            rows = self.stays.table["risk"].map(self.stays.transitions["risk"].value_counts()).sum()
        cell_s = 30e-9 if self.stays.family == "free" else 8e-9
        gradient_s = 130e-6 + cell_s * cells + 20e-9 * self.priors.size + 8e-9 * rows
        gradient_s += 2e-9 * len(self.priors.means) ** 2
        reported = len(self.priors.means) + len(self.priors.variances) + len(self.priors.pairs)
        steps = min(max(0.06 * self.priors.size**0.5, 4), 17)
        sampling_s = (2400 + 4 * reported) * steps * gradient_s * (1 + len(self.others))
        return float(4 + 3e-5 * len(self.stays.table) + sampling_s)


@dataclass(frozen=True)
class Plan:
    """`models` has the spec's own, and then its candidates."""

    models: list[Model]
    judging: Judging
    scenarios: list[Scenario]
    hazard_pairs: list[tuple[str, str]]
    warnings: list[str]

    def describe(self) -> Preview:
        stays = self.models[0].stays
        return {
            "formula": stays.formula.text,
            "stays": len(stays.table),
            "design": describe(self.judging.design),
            "warnings": [*self.judging.unjudged.values(), *stays.notes, *self.warnings],
            "seconds": round(sum(model.seconds() for model in self.models)),
            "transitions": to_records(stays.transitions[["from", "to", "count"]]),
            "priors": to_records(self.models[0].prior_table),
        }


def make_plan(dataset: Dataset, spec: SurvivalSpec) -> Plan:
    """The spec's model and then its candidates, with priors, scenarios and any warnings."""
    models: list[Model] = []
    for stays in select_stays(in_channel(dataset, spec.channel), [spec, *spec.candidates()]):
        cells = collapse(stays)
        # A candidate need not have every coefficient that has a prior of its own.
        changes = [
            change
            for change in spec.prior
            if not models
            or "," not in change
            or change.rpartition("=")[0].strip() in cells.predictor.fixed.names
        ]
        shape = (FreeShape if stays.family == "free" else FamilyShape)(stays, cells)
        priors, drawn = scale_priors(stays, cells, shape, changes), [(stays, cells)]
        if "sequence" in dataset.table:
            drawn = [
                (own := stays.of_sequence(at), collapse(own, cells)) for at in range(spec.sequences)
            ]
        models.append(Model(*drawn[0], shape, *priors, drawn[1:]))
    stays, cells = models[0].stays, models[0].cells
    pairs = [_hazard_pair(text, stays) for text in spec.hazard_ratio]
    warnings = _about_transitions(stays, cells) + _about_groupings(cells, spec)
    causes = [it for term in stays.formula.terms for it in term if it.column not in OUTCOMES]
    values = {cause: cells.profiles[str(cause)] for cause in causes}
    judging = judge(stays.design, stays.formula, values, OUTCOMES)
    scenarios = scenarios_for(stays, spec.at, judging.aliased)
    for name in stays.design.treatments:
        if name not in judging.unjudged and all(it.variable != name for it in scenarios):
            judging.unjudged[name] = (
                f"The levels of {name} are too many to compare, so no effect of it is sought. If "
                "it is a measure, correct its kind to quantity."
            )
    return Plan(models, judging, scenarios, pairs, warnings)


def _hazard_pair(text: str, stays: Stays) -> tuple[str, str]:
    one, other = (">".join(split_transition(part)) for part in split_pair(text, "A>B=C>D"))
    if unknown := {one, other} - set(stays.transitions["name"]):
        known = quoted(stays.transitions["name"], 30)
        raise InputError(f"There is no transition {quoted(unknown)}. Choose among {known}.")
    return one, other


def _about_transitions(stays: Stays, cells: Cells) -> list[str]:
    warnings, exits = [], stays.transitions
    if len(rare := exits["name"][exits["count"] < _RARE_BELOW]):
        warnings.append(
            f"Seen fewer than {_RARE_BELOW} times, and so leaning on their state's other exits: "
            f"{quoted(rare, 6)}."
        )
    if "transition" not in stays.formula.columns and exits["from"].duplicated().any():
        warnings.append(
            "The formula lacks 'transition', so it takes a state's exits as equally likely."
        )
    if aliased := cells.predictor.fixed.aliased + cells.shape_design.aliased:
        warnings.append(
            f"The data cannot tell {quoted(aliased, 6)} from the other terms, so the model does "
            "without."
        )
    return warnings


def _about_groupings(cells: Cells, spec: SurvivalSpec) -> list[str]:
    """The design's own are described with it."""
    return [
        f"'{groups.name}' has only {groups.width} levels, so its SD will rest mostly on its prior."
        for groups in cells.predictor.groups
        if spec.formula and groups.width < _FEW_LEVELS
    ]
