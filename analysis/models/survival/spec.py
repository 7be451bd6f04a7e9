"""The description of a multi-state survival analysis."""

import re
from typing import Literal, Self, get_args

from pydantic import field_validator, model_validator

from analysis.models.hidden_states.base_specs import Decoding
from analysis.regression.formulas import FormulaText, check_against, parse_formula, written
from analysis.regression.study.drift import STUDY_DAY
from tracks import InputError, Outline
from tracks.outline import has_no_times
from tracks.settings import Texts, setting, split_pair

Family = Literal["free", "weibull", "gamma", "lognormal", "exponential"]
MEMORY = ("previous", "before_previous", "previous_duration")
# These name what is modelled, and not a cause of it.
OUTCOMES = ("transition", "state", "behaviour")
FACTORS = (*OUTCOMES, *MEMORY[:2], "animal", "observation")
VARIABLES = (*FACTORS, "previous_duration", "time_of_day", "elapsed", STUDY_DAY)
# Of two classes, for which answers are given.
MOST_COMBINATIONS = 12
_TRANSITION = r"([^>]+?) *-?> *([^>]+)"


class SurvivalSpec(Decoding):
    """The multi-state model with frailties of Gygax et al. 2022, as competing risks."""

    model: Literal["survival"] = "survival"
    channel: str | None = setting(
        "Channel",
        "Its name, or one of its behaviours. By default, that with the most coded time.",
        only="ethogram",
    )
    treatment: Texts = setting(
        "What is the treatment?", "Columns whose effect on each transition you want.", ()
    )
    grouped_by: Texts = setting(
        "How are animals grouped?",
        "Columns that animals share. Pens, dates and the like are found without being named.",
        (),
    )
    own_choices: bool = setting(
        "May animals differ in their choices?", "They always may, unless a formula says not.", False
    )
    memory: bool = setting(
        "Does the previous behaviour matter?", "For how long a stay lasts, and how it ends.", False
    )
    formula: FormulaText = setting(
        "Formula",
        "For how late each exit comes, in lme4's syntax. It replaces the answers to the questions.",
    )
    family: Family | None = setting(
        "Family", "Of the time to each exit. By default, the hazard's shape is free."
    )
    shape_formula: str | None = setting(
        "Shape formula",
        "For the log of a family's shape, by default 0 + state. Alone, it chooses the Weibull.",
    )
    scheme: Literal["competing", "paper"] = setting(
        "Scheme",
        "Exits compete as risks. The paper's scheme is for replication only.",
        "competing",
        only="ethogram",
    )
    at: Texts = setting("Also give answers at", "Such as sex=f, age=200.", (), max_length=12)
    hazard_ratio: Texts = setting(
        "Also compare hazards", "Such as nest>litter=litter>nest.", (), max_length=50
    )
    add_transition: Texts = setting("Possible, though never seen", "Such as nest>litter.", ())
    drop_transition: Texts = setting(
        "Impossible transitions", "Such as A>C. Stays that end so count as cut off.", ()
    )
    prior: Texts = setting(
        "Change priors", "Such as frailty_scale=2, or a coefficient's mean and SD: age=0,0.1.", ()
    )
    candidate: Texts = setting(
        "Other models to rank",
        "By cross-validation: a formula, a family, or both, as in gamma: 0 + transition.",
        (),
        max_length=12,
        only="ethogram",
    )
    sequences: int = setting(
        "Drawn sequences",
        "How many likely sequences of states to fit and pool.",
        5,
        only="gps",
        ge=2,
        le=20,
    )

    @field_validator("shape_formula")
    @classmethod
    def _check_shape_formula(cls, text: str | None) -> str | None:
        if text is None:
            return None
        formula = parse_formula(text)
        if formula.groupings or formula.smooths:
            raise ValueError("The shape's formula cannot have smooths, or groups like (1|animal).")
        return formula.text

    @field_validator("add_transition", "drop_transition")
    @classmethod
    def _check_transitions(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(">".join(split_transition(text)) for text in texts)

    @field_validator("at", "prior", "hazard_ratio")
    @classmethod
    def _check_pairs(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        for text in texts:
            split_pair(text, "a name, =, and a value")
        return texts

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if self.family == "free" and self.shape_formula:
            raise ValueError("A free shape has no formula. Leave it out, or name a family.")
        return self

    def chosen_family(self) -> Family:
        is_papers = self.shape_formula or self.scheme == "paper"
        return self.family or ("weibull" if is_papers else "free")

    def candidates(self) -> list[Self]:
        """This spec, changed as each candidate says."""
        specs = []
        for text in self.candidate:
            family, _, formula = (part.strip() for part in text.partition(":"))
            if family.lower() not in get_args(Family):
                family, formula = self.chosen_family(), text
            formula = parse_formula(formula).text if formula else ""
            changes = {"family": family.lower(), "formula": formula or self.formula}
            specs.append(self.model_copy(update=changes))
        return specs

    def check(self, outline: Outline) -> None:
        """Refuse what can be refused from a dataset's outline alone."""
        self.check_kind(outline["kind"])
        if outline["layout"] == "scans":
            raise InputError(
                "Scans have no durations, so they give budgets only. Compare those (fit budget) "
                "or, if each row is in fact an entry that lasts until the next, say so "
                "(--layout entries)."
            )
        if has_no_times(outline):
            raise InputError(
                "These bursts have no times, so they give budgets but no stays. Compare budgets, "
                "or add a column of times."
            )
        texts = [spec.formula for spec in (self, *self.candidates())]
        texts += [self.shape_formula, *map(written, self.treatment + self.grouped_by)]
        for text in filter(None, texts):
            check_against(text, outline, VARIABLES)


def split_transition(text: str) -> tuple[str, str]:
    """The two states of a text such as nest>litter. Any other form is an `InputError`."""
    if match := re.fullmatch(_TRANSITION, text.strip()):
        return match[1], match[2]
    raise InputError(f"'{text}' is not a transition. Write one such as nest>litter.")
