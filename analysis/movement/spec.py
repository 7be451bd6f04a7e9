"""The descriptions of analyses that give each step of a track a hidden state."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, field_validator, model_validator

from analysis.formulas import check_against, parse_formula, written
from analysis.movement.flight.priors import FlightPriors
from analysis.movement.priors import MovementPriors
from analysis.spec import BaseSpec
from tracks import InputError
from tracks.errors import quoted
from tracks.gps.geodesy import PLANAR
from tracks.settings import Seconds, Texts, applies_to, setting, split_pair

STATES = ("directed_thermal", "gliding", "convoluted_thermal", "perching", "orographic")
STATES_WITHOUT_TERRAIN = (*STATES[:4], "level_flight")
# What formulas and streams may name, besides the file's columns.
OWN_COLUMNS = ("animal", "track", "time_of_day", "altitude", "terrain")
_STREAM_FAMILIES = ("normal", "gamma", "lognormal")
_BAND = re.compile(r"(-?\d+\.?\d*) *m? *(?:-|\u2013|to|,|:) *(\d+\.?\d*) *m?")


def _check_counts(text: str) -> str:
    ends = re.fullmatch(r"([2-6])(?: *(?:-|\u2013|to|:) *([2-6]))?", text.strip())
    if not ends or ends[1] > (ends[2] or ends[1]):
        raise ValueError(
            f"'{text}' is not a number of states. Give one from 2 to 6, or a range: 2-4."
        )
    return "-".join(dict.fromkeys(filter(None, ends.groups())))


Counts = Annotated[str, BeforeValidator(str), AfterValidator(_check_counts)]


class StepSettings(BaseSpec):
    step_s: Seconds | None = setting(
        "Step",
        "Such as 60s or 4min. By default, the upper quartile of the fix intervals.",
        only="gps",
        ge=1,
        le=7 * 86400,
    )
    gap_steps: float | None = setting(
        "Longest gap", "In steps. A longer one splits the track.", only="gps", ge=1, le=100
    )
    min_steps: int | None = setting(
        "Shortest segment", "In steps. Shorter ones are left out.", only="gps", ge=2, le=10_000
    )


class Decoding(StepSettings):
    """For an analysis of behaviour that, given GPS tracks, decodes their states first."""

    states: Counts | None = setting(
        "Number of states",
        "To decode with a movement model. By default, flight modes where they suit.",
        only="gps",
    )

    def check_kind(self, kind: str) -> None:
        given = self.model_dump(exclude_defaults=True)
        for name, field in self.settings().items():
            if name in given and not applies_to(field, kind):
                raise InputError(f"The setting '{field.title}' does not apply to {kind} data.")


class Reporting(BaseSpec):
    """What is said about the states, once they are decoded."""

    height_band: str | None = setting(
        "Height band", "Metres above ground to count the time in, such as 30-180."
    )
    match_label: Texts = setting(
        "Match labels to states",
        "Such as thermal=directed_thermal+convoluted_thermal. Like names match by themselves.",
        (),
    )
    budget_by: Texts = setting("Also give budgets by", "Columns; numbers go by quartiles.", ())

    @field_validator("match_label")
    @classmethod
    def _check_matches(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        for text in texts:
            split_pair(text, "LABEL=STATE")
        return texts

    @field_validator("height_band")
    @classmethod
    def _check_band(cls, text: str | None) -> str | None:
        if text is None or ((ends := _BAND.fullmatch(text)) and float(ends[1]) < float(ends[2])):
            return text
        raise ValueError(f"'{text}' is not a band of heights. Write one such as 30-180.")

    def band_m(self) -> tuple[float, float] | None:
        ends = _BAND.fullmatch(self.height_band or "")
        return (float(ends[1]), float(ends[2])) if ends else None

    def matches(self) -> dict[str, list[str]]:
        pairs = (split_pair(text, "LABEL=STATE") for text in self.match_label)
        return {label: re.split(r" *[+,] *", states) for label, states in pairs}

    def check(self, outline: Mapping[str, Any]) -> None:
        """Refuse what can be refused from a dataset's outline alone."""
        if outline["kind"] != "gps":
            raise InputError("This model needs GPS tracks. For an ethogram, fit survival.")
        if self.height_band and not outline["has_ground"]:
            raise InputError(
                "A height band needs the ground's elevation. Add an elevation model (--dem FILE), "
                "or download one (--download-terrain)."
            )
        if (self.match_label or getattr(self, "anchor", False)) and "label" not in outline[
            "columns"
        ]:
            raise InputError("No column holds labels. Choose it (--column label=NAME).")
        if unknown := set(self.budget_by) - {*outline["covariates"], "animal", "track"}:
            raise InputError(
                f"There is no column {quoted(unknown)} to give budgets by. "
                f"Choose among {quoted(outline['covariates'], 40)}."
            )


class ApplySpec(Reporting):
    """Decode new tracks with a finished flight or movement fit, and all its settings."""

    model: Literal["apply"] = "apply"


class HiddenSpec(Reporting, StepSettings):
    switching_by: Texts = setting(
        "What may drive switching?", "Columns such as wind speed or temperature.", ()
    )
    daily_cycle: bool = setting("Does the time of day matter?", "For when animals switch.", False)
    own_switching: bool = setting(
        "May animals differ?", "In how readily they make each switch.", False
    )
    dwell: bool = setting(
        "Do stays have a typical length?",
        "If not, the chance of leaving never changes. This takes longer.",
        False,
    )
    formula: str | None = setting(
        "Formula",
        "For the log odds of each switch, such as wind + cyclic(time_of_day) + (1|animal). It "
        "replaces the first three answers.",
    )
    candidate: Texts = setting(
        "Other formulas to rank", "By how well they predict held-out stretches.", (), max_length=8
    )
    anchor: bool = setting(
        "Anchor the states to the labels",
        "Accuracy is then judged on labels that are held out.",
        False,
    )
    prior: Texts = setting("Change priors", "NAME=VALUE, as in a fit's table of priors.", ())

    @field_validator("formula")
    @classmethod
    def _check_formula(cls, text: str | None) -> str | None:
        return None if text is None else parse_formula(text).text

    @field_validator("candidate")
    @classmethod
    def _check_candidates(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(parse_formula(text).text for text in texts)

    def switching_formula(self) -> str:
        terms = [
            *map(written, self.switching_by),
            *["cyclic(time_of_day)"] * self.daily_cycle,
            *["(1|animal)"] * self.own_switching,
        ]
        return self.formula or " + ".join(terms) or "1"

    def check(self, outline: Mapping[str, Any]) -> None:
        super().check(outline)
        for text in (self.switching_formula(), *self.candidate):
            check_against(text, outline, OWN_COLUMNS)


class FlightSpec(HiddenSpec):
    """The five-state flight model of Pirotta et al. 2018."""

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
        if unknown := set(named) - {*STATES, *STATES_WITHOUT_TERRAIN}:
            raise ValueError(f"{quoted(unknown)} is not a state. Use {quoted(STATES)}.")
        return self

    def check(self, outline: Mapping[str, Any]) -> None:
        super().check(outline)
        if outline["layout"] == PLANAR or "time" not in outline["columns"]:
            raise InputError(
                "The flight model needs times, and places on the Earth. Fit the movement model."
            )


class MovementSpec(HiddenSpec):
    """States of any species, which differ in their steps, their turns and any further measures."""

    model: Literal["movement"] = "movement"
    states: Counts | None = setting(
        "Number of states", "From 2 to 6, or a range to compare, such as 2-4. By default, 2."
    )
    state_name: Texts = setting(
        "Names of the states", "From the slowest to the fastest.", (), max_length=6
    )
    family: Literal["gamma", "weibull", "lognormal"] = setting(
        "Family of steps", "Steps of zero have a share of their own.", "gamma"
    )
    turn_family: Literal["von_mises", "wrapped_cauchy"] = setting(
        "Family of turns", "Each state has its own mean turn.", "von_mises"
    )
    stream: Texts = setting(
        "Further measures",
        "climb, or a column such as depth or acceleration. NAME=normal, gamma or lognormal sets "
        "its family.",
        (),
        max_length=8,
    )

    @field_validator("state_name")
    @classmethod
    def _check_state_names(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        names = tuple(name.strip() for text in texts for name in text.split(","))
        if len({name.casefold() for name in names}) < len(names) or not all(
            re.fullmatch(r"[^>+=]{1,40}", name) for name in names
        ):
            raise ValueError(
                "States need different names of up to 40 characters, with no > + or =."
            )
        if taken := {"all", "any", "observed"}.intersection(names):
            raise ValueError(f"The results use {quoted(taken)} themselves. Choose another name.")
        return names

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        MovementPriors().with_changes(self.prior)
        if self.state_name and (
            len(self.state_name) not in range(2, 7) or self.counts() != [len(self.state_name)]
        ):
            raise ValueError("Give one name for each of 2 to 6 states, and no range of states.")
        if self.anchor and len(self.counts()) > 1:
            raise ValueError("Labels can anchor only one number of states. Choose it.")
        return self

    def counts(self) -> list[int]:
        ends = self.states or str(len(self.state_name) or 2)
        return list(range(int(ends[0]), int(ends[-1]) + 1))

    def streams(self) -> dict[str, str]:
        """Each one's family, or nothing where the data are to decide."""
        parts = ([part.strip() for part in text.rpartition("=")] for text in self.stream)
        return dict(
            (name, family) if name and family in _STREAM_FAMILIES else (text.strip(), "")
            for text, (name, _, family) in zip(self.stream, parts, strict=True)
        )

    def check(self, outline: Mapping[str, Any]) -> None:
        super().check(outline)
        known = ["climb", *OWN_COLUMNS[-2:], *outline["covariates"]]
        if unknown := set(self.streams()) - set(known):
            raise InputError(
                f"There is no measure {quoted(unknown)}. Choose among {quoted(known, 40)}."
            )
