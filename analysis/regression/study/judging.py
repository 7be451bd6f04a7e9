"""Which of a fit's treatments may have an effect named, and why the others may not."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from analysis.core.summaries import DesignSummary
from analysis.regression.formulas import Formula, Variable
from analysis.regression.matrices import aliased_columns
from analysis.regression.study import description
from analysis.regression.study.design import StudyDesign
from analysis.regression.study.formulas import allows_for

# Levels of other treatments, by name.
Classes = Mapping[str, str]


@dataclass(frozen=True)
class Judging:
    """`unjudged` has a sentence for each treatment about which nothing may be said.

    `aliased` are the columns whose effects the formula's other terms leave undetermined.
    """

    design: StudyDesign
    unjudged: dict[str, str]
    aliased: list[str]

    def may_name(self, name: str, level: str, versus: str, within: Classes | None = None) -> bool:
        """Whether this contrast is part of the search. A number's levels do not matter."""
        if name not in self.design.treatments or name in self.unjudged:
            return False
        return self.design.within(name, within or {}).replicated(level, versus)

    def replicates(self, name: str, level: str, versus: str, within: Classes | None = None) -> str:
        if name not in self.design.treatments:
            return ""
        treatment = self.design.within(name, within or {})
        return description.replicates_of(self.design, treatment, level, versus)

    def summary(self) -> DesignSummary:
        return {
            "design": description.describe(self.design),
            "unjudged": [*self.unjudged.values()],
            "confounded": description.confounded(self.design),
        }


def judge(
    design: StudyDesign,
    formula: Formula,
    values: Mapping[Variable, pd.Series],
    outcomes: Collection[str] = (),
) -> Judging:
    """`values` has those of the formula's fixed variables, row for row."""
    aliased, unjudged = aliased_columns(values), {}
    for name, treatment in design.treatments.items():
        if not treatment.replicated():
            unjudged[name] = description.unreplicated(treatment)
        elif name in aliased:
            unjudged[name] = (
                f"The effect of {name} cannot be estimated: the data cannot tell it from the "
                "model's other terms. That is no sign that it has none."
            )
        elif not allows_for(formula, design, treatment, outcomes):
            unjudged[name] = description.ignored(treatment)
    return Judging(design, unjudged, aliased)
