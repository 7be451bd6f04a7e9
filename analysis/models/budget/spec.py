"""The description of a comparison of budgets between groups."""

from typing import Literal

from analysis.models.hidden_states.base_specs import Decoding
from analysis.regression.formulas import (
    FormulaText,
    FormulaTexts,
    check_against,
    columns_of,
    parse_formula,
    written,
)
from analysis.regression.study.drift import STUDY_DAY
from tracks import InputError, Outline
from tracks.outline import unit_of
from tracks.settings import Texts, setting

SIMPLER = "simpler"
_MOST_CANDIDATES = 12


class BudgetSpec(Decoding):
    """For each state, a mixed model of its share. GPS tracks are decoded first."""

    model: Literal["budget"] = "budget"
    treatment: Texts = setting(
        "What is the treatment?",
        "Columns whose effect on each state's share you want. Name animal to compare animals.",
        (),
    )
    grouped_by: Texts = setting(
        "How are animals grouped?",
        "Columns such as pen or date, that animals share. Most are found without being named.",
        (),
    )
    formula: FormulaText = setting(
        "Formula",
        "In lme4's syntax, such as season * age + (1|animal) + (1|year). It replaces the answers "
        "to the questions.",
    )
    without: Texts = setting("Leave out states", "Shares are then of the remaining time.", ())
    candidate: FormulaTexts = setting(
        "Other formulas to rank",
        f"By cross-validation. Write {SIMPLER} to drop each term in turn.",
        (),
        max_length=_MOST_CANDIDATES,
    )
    channel: str | None = setting(
        "Channel",
        "Its name, or one of its behaviours. By default, that with the most coded time.",
        only="ethogram",
    )

    sd_scale: float | None = setting(
        "Scale of the SDs' prior",
        "Of a half Student t with 3 degrees of freedom. By default, no size of SD is favoured.",
        gt=0,
        le=100,
    )

    def treatments(self) -> tuple[str, ...]:
        """The columns whose effects are asked for."""
        if self.formula:
            return tuple(columns_of(parse_formula(self.formula).terms))
        return tuple(dict.fromkeys(self.treatment))

    def check(self, outline: Outline) -> None:
        """Refuse what can be refused from a dataset's outline alone."""
        self.check_kind(outline["kind"])
        unit = unit_of(outline)
        for name in self.treatment + self.grouped_by:
            check_against(written(name), outline, ["animal", unit, STUDY_DAY])
        for text in filter(None, (self.formula, *self.candidate)):
            if text != SIMPLER:
                check_against(text, outline, ["animal", unit, STUDY_DAY])
                if not all(smooth.is_drift for smooth in parse_formula(text).smooths):
                    raise InputError("Budgets cannot have smooths. Use factor() or the number.")
