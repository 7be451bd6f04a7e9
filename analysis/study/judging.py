"""Which of a fit's treatments may have an effect named, and why the others may not."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from analysis.formulas import Formula
from analysis.study import description
from analysis.study.design import StudyDesign
from analysis.study.formulas import allows_for


@dataclass(frozen=True)
class Judging:
    """`unjudged` has a sentence for each treatment about which nothing may be said."""

    design: StudyDesign
    unjudged: dict[str, str]

    def may_name(self, name: str, level: str, versus: str) -> bool:
        """Whether this contrast is part of the search. A number's levels do not matter."""
        treatment = self.design.treatments.get(name)
        if treatment is None or name in self.unjudged:
            return False
        return treatment.replicated(level, versus)

    def replicates(self, name: str, level: str, versus: str) -> str:
        treatment = self.design.treatments.get(name)
        return description.replicates_of(treatment, level, versus) if treatment else ""

    def summary(self) -> dict[str, Any]:
        return {"design": description.describe(self.design), "unjudged": [*self.unjudged.values()]}


def judge(
    design: StudyDesign, formula: Formula, aliased: Collection[str], outcomes: Collection[str] = ()
) -> Judging:
    """`aliased` are the columns whose effects the formula's other terms leave undetermined."""
    unjudged = {}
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
    return Judging(design, unjudged)
