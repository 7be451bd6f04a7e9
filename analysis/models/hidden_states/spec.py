"""The descriptions of analyses that give each step of a track a hidden state."""

import copy
import re
from typing import Annotated, Literal, Self

from pydantic import field_validator, model_validator
from pydantic.fields import FieldInfo

from analysis.hmm.families.choices import FamilyFor
from analysis.hmm.families.priors import MovementPriors
from analysis.hmm.families.registry import names_for
from analysis.models.flight.priors import FlightPriors
from analysis.models.flight.states import ALL_STATES
from analysis.models.hidden_states.base_specs import Counts, Reporting, StepSettings
from analysis.regression.formulas import (
    FormulaText,
    FormulaTexts,
    check_against,
    parse_formula,
    written,
)
from analysis.sequences.naming import check_state_names
from tracks import InputError
from tracks.errors import quoted
from tracks.outline import Outline
from tracks.parts import PLANAR
from tracks.settings import Texts, setting

# What formulas and streams may name, besides the file's columns.
OWN_COLUMNS = ("animal", "track", "stretch", "study_day", "time_of_day", "altitude", "terrain")
_MOST_CHOSEN = 5


class ApplySpec(Reporting):
    """Give new data their states by a finished flight, movement or classifier fit."""

    model: Literal["apply"] = "apply"


class HiddenSpec(Reporting, StepSettings):
    switching_by: Texts = setting(
        "What may drive switching?", "Columns such as wind speed or temperature.", ()
    )
    daily_cycle: bool = setting("Does the time of day matter?", "For when animals switch.", False)
    own_switching: bool = setting(
        "May animals differ?",
        "In how readily they make each switch. Either answer above implies it.",
        False,
    )
    dwell: bool = setting(
        "Do stays have a typical length?",
        "If not, the chance of leaving never changes. This takes longer.",
        False,
    )
    formula: FormulaText = setting(
        "Formula",
        "For the log odds of each switch, such as wind + cyclic(time_of_day) + (1|animal). It "
        "replaces the first three answers, and is fitted as typed.",
    )
    candidate: FormulaTexts = setting(
        "Other formulas to rank", "By how well they predict held-out stretches.", (), max_length=8
    )
    anchor: bool = setting(
        "Anchor the states to the labels",
        "Accuracy is then judged on labels that are held out.",
        False,
    )
    prior: Texts = setting("Change priors", "NAME=VALUE, as in a fit's table of priors.", ())

    def switching_formula(self) -> str:
        """As it was asked for. Unless it was typed, `planning` adds what the design needs."""
        terms = [written(name) for name in self.switching_by]
        if self.daily_cycle:
            terms.append("cyclic(time_of_day)")
        if self.own_switching:
            terms.append("(1|animal)")
        return self.formula or " + ".join(terms) or "1"

    def check(self, outline: Outline) -> None:
        super().check(outline)
        for text in (self.switching_formula(), *self.candidate):
            check_against(text, outline, OWN_COLUMNS)


class FlightSpec(HiddenSpec):
    """The flight model of Pirotta et al. 2018, with the modes that the data show."""

    model: Literal["flight"] = "flight"
    preset: Literal["scaled", "paper"] = setting(
        "Preset",
        "Scaled to the data, or the paper's exact settings, which suit one-minute eagle data.",
        "scaled",
    )

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        FlightPriors().with_changes(self.prior)
        named = [state for states in self.matches().values() for state in states]
        if unknown := set(named) - set(ALL_STATES):
            raise ValueError(
                f"{quoted(unknown)} is not a state. Use {quoted(ALL_STATES, len(ALL_STATES))}."
            )
        return self

    def check(self, outline: Outline) -> None:
        super().check(outline)
        if outline["layout"] == PLANAR or "time" not in outline["columns"]:
            raise InputError(
                "The flight model needs times, and places on the Earth. Fit the movement model."
            )


def _about_streams() -> str:
    *others, last = names_for("stream")
    return (
        f"climb, or a column such as depth or acceleration. NAME={', '.join(others)} or {last} "
        "sets its family."
    )


def _measure_and_formula(text: str) -> tuple[str, str]:
    measure, tilde, formula = (part.strip() for part in text.partition("~"))
    if not (measure and tilde):
        raise ValueError(f"'{text}' names no measure. Write one such as step ~ sex.")
    return measure.strip("`"), parse_formula(formula).text


class MovementSpec(HiddenSpec):
    """States of any species, which differ in their steps, their turns and any further measures."""

    model: Literal["movement"] = "movement"
    states: Counts | None = setting(
        "Number of states",
        "From 2 to 6, or a range to compare, such as 2-4. By default, the data choose.",
    )
    state_name: Texts = setting(
        "Names of the states", "From the slowest to the fastest.", (), max_length=6
    )
    family: Annotated[str, FamilyFor("step")] = setting(
        "Family of steps", "Steps of zero have a share of their own.", "gamma"
    )
    turn_family: Annotated[str, FamilyFor("turn")] = setting(
        "Family of turns", "Each state has its own mean turn.", "von_mises"
    )
    stream: Texts = setting("Further measures", _about_streams(), (), max_length=8)
    mean: Texts = setting(
        "Formulas for the states' means",
        "Such as step ~ sex, or the same for a further measure. The design adds random effects.",
        (),
        max_length=9,
    )
    lean: Literal["auto", "yes", "no"] = setting(
        "Does a step depend on the last one?", "With auto, where the data show that.", "auto"
    )
    own_means: Literal["auto", "yes", "no"] = setting(
        "Do animals differ in their states' steps?", "With auto, where the data show that.", "auto"
    )
    drawn_paths: Literal["auto", "yes", "no"] = setting(
        "Allow for errors of position?",
        "By decoding paths drawn through the fixes. With auto, for Argos and other rough fixes.",
        "auto",
    )

    @classmethod
    def settings(cls) -> dict[str, FieldInfo]:
        """With the families that are listed now."""
        settings = {name: copy.copy(field) for name, field in super().settings().items()}
        for field in settings.values():
            for choice in field.metadata:
                if isinstance(choice, FamilyFor):
                    field.annotation = choice.literal()
        settings["stream"].description = _about_streams()
        return settings

    @field_validator("state_name")
    @classmethod
    def _check_state_names(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(name.strip() for text in texts for name in text.split(","))
        check_state_names(names)
        return names

    @field_validator("mean")
    @classmethod
    def _check_means(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        formulas = dict(map(_measure_and_formula, texts))
        if len(formulas) < len(texts):
            raise ValueError("A measure has two formulas. Join their terms with +.")
        return tuple(f"{measure} ~ {formula}" for measure, formula in formulas.items())

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        MovementPriors().with_changes(self.prior)
        if unknown := set(self.mean_formulas()) - {"step", *self.streams()}:
            raise ValueError(
                f"{quoted(unknown)} cannot have a formula for its means. Give one for step, or for "
                "a further measure (--stream)."
            )
        if self.state_name and (
            len(self.state_name) not in range(2, 7) or self.counts() != [len(self.state_name)]
        ):
            raise ValueError("Give one name for each of 2 to 6 states, and no range of states.")
        if self.anchor and len(self.counts()) > 1:
            raise ValueError("Labels can anchor only one number of states. Choose it.")
        return self

    @property
    def chooses_states(self) -> bool:
        """Whether their number is left to the data. A match to `state_2` presumes to know it."""
        return not (self.states or self.state_name or self.anchor or self._highest_matched())

    def counts(self) -> list[int]:
        """The numbers of states that may be fitted."""
        if self.chooses_states:
            return list(range(2, _MOST_CHOSEN + 1))
        ends = self.states or str(len(self.state_name) or max(2, self._highest_matched()))
        return list(range(int(ends[0]), int(ends[-1]) + 1))

    def _highest_matched(self) -> int:
        named = " ".join(state for states in self.matches().values() for state in states)
        return max(map(int, re.findall(r"\bstate_([1-6])\b", named)), default=0)

    def mean_formulas(self) -> dict[str, str]:
        """By measure, as that is named in the spec."""
        return dict(map(_measure_and_formula, self.mean))

    def streams(self) -> dict[str, str]:
        """Each one's family, or nothing where the data are to decide."""
        families = {}
        for text in self.stream:
            name, _, family = (part.strip() for part in text.rpartition("="))
            if name and family in names_for("stream"):
                families[name] = family
            else:
                families[text.strip()] = ""
        return families

    def check(self, outline: Outline) -> None:
        super().check(outline)
        for text in self.mean_formulas().values():
            check_against(text, outline, OWN_COLUMNS)
        known = ["climb", *OWN_COLUMNS[-2:], *outline["covariates"]]
        if unknown := set(self.streams()) - set(known):
            raise InputError(
                f"There is no measure {quoted(unknown)}. Choose among {quoted(known, 40)}."
            )
