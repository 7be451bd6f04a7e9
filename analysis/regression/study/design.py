"""Which groupings a study has, and against which of them each treatment must be judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from analysis.core.arrays import Integers
from analysis.regression.study.drift import STUDY_DAY, drifts
from analysis.regression.study.partitions import Key, Partitions
from analysis.regression.study.units import ANIMAL, FEWEST_LEVELS, Units
from analysis.regression.variables import typed

__all__ = ["ANIMAL", "FEWEST_LEVELS", "StudyDesign", "Treatment", "find_design"]

_FEWEST_REPLICATES = 2
_MOST_FOUND = 3
# These measure time themselves, so a drift is their effect.
_CLOCKS = (STUDY_DAY, "time_of_day", "elapsed", "window")


@dataclass(frozen=True)
class Treatment:
    """A column whose effect is asked for, and how it was replicated.

    Attributes
    ----------
    unit
        What its replicates are. Empty where they are only spells within one or two animals.
    replicates
        How many units have each level. A number has one count, under "".
    levels
        A model that allows for the variation of any of these groupings judges it fairly. For a
        number that varies within one, that takes a slope for each level.
    drifts
        Whether it changes slowly over the study, so that a model must let behaviour drift too.
    twins
        Other columns that change exactly with it.
    """

    name: str
    is_number: bool
    unit: Key
    replicates: dict[str, int]
    levels: list[Key]
    drifts: bool = False
    twins: list[str] = field(default_factory=list)

    def replicated(self, *levels: str) -> bool:
        """Whether these levels can be compared; without any, whether some two can."""
        if self.is_number:
            return self.replicates[""] >= FEWEST_LEVELS
        enough = {level for level, n in self.replicates.items() if n >= _FEWEST_REPLICATES}
        return enough.issuperset(levels) and len(enough) >= 2


@dataclass(frozen=True)
class StudyDesign:
    """
    Attributes
    ----------
    groupings
        Those that a model must give effects, from the fewest levels to the most. Where animals
        may differ in their response to a class, one is such as ("animal", "diet").
    slopes
        A number, and a grouping whose levels may differ in their response to it.
    enclosures
        The groupings that hold whole animals, such as pens, from the largest down.
    observation
        The column of one unbroken watch or track.
    """

    partitions: Partitions
    treatments: dict[str, Treatment]
    groupings: list[Key]
    slopes: list[tuple[str, Key]]
    enclosures: list[Key]
    observation: str

    @property
    def drifts(self) -> bool:
        return any(each.drifts for each in self.treatments.values())

    @property
    def replicate(self) -> Key:
        """The largest units that the study has several of: what its population is made of."""
        nested = [*self.enclosures, ANIMAL, (self.observation,)]
        return next((key for key in nested if key in self.groupings), ())

    @property
    def principal(self) -> list[Key]:
        """The groupings on whose variation the answers and the contrasts mostly rest."""
        levels = [key for each in self.treatments.values() for key in each.levels]
        return [
            key
            for key in self.groupings
            if any(self.partitions.same(key, it) for it in (self.replicate, *levels))
        ]

    def within(self, name: str, classes: Mapping[str, str]) -> Treatment:
        """A treatment, with the replicates that it has at these levels of other classes."""
        treatment, parts = self.treatments[name], self.partitions
        if treatment.is_number or not classes:
            return treatment
        rows = parts.known(treatment.unit)
        for other, level in classes.items():
            rows &= (parts.columns[other].astype(str) == level).to_numpy()
        codes = _replicate_codes(parts, treatment.unit, (self.observation,), name)
        return replace(treatment, replicates=parts.count_by(codes, name, rows))

    def are_crossed(self, names: Sequence[str]) -> bool:
        """Whether each combination of these classes has replicates, and can have its own mean."""
        parts, watch = self.partitions, (self.observation,)
        each = [_replicate_codes(parts, self.treatments[it].unit, watch, it) for it in names]
        counts = pd.Series(max(each, key=np.max)).groupby(parts.codes(tuple(names))).nunique()
        is_whole = len(counts) == np.prod([parts.count((name,)) for name in names])
        return bool(is_whole and counts.min() >= _FEWEST_REPLICATES)


def find_design(
    columns: pd.DataFrame,
    kinds: Mapping[str, str],
    treatments: Sequence[str] = (),
    grouped_by: Sequence[str] = (),
    observation: str = "observation",
) -> StudyDesign:
    """`columns` has a row for each stay or step, in order of time within each observation.

    It has `animal`, the `observation` (a name that is unique across animals), any `study_day`,
    and the columns whose `kinds` are known. Others are numbers if they are floats.
    """
    parts = Partitions(columns)
    units = Units(parts, kinds, grouped_by, observation)
    found = {name: _treatment(name, parts, units, kinds) for name in dict.fromkeys(treatments)}
    needed = [each.unit for each in found.values() if each.unit and each.replicated()]
    groupings = [ANIMAL, units.watch, *units.named, *needed, *units.shared[:_MOST_FOUND]]
    slopes = []
    for each in found.values():
        responding = units.responding(each.name) if each.replicated() else []
        if each.is_number:
            slopes += [(each.name, key) for key in responding]
        else:
            groupings += [(*key, each.name) for key in responding]
    classes = [(name,) for name, each in found.items() if not each.is_number]
    groupings = [
        key
        for key in parts.distinct(groupings)
        if FEWEST_LEVELS <= parts.count(key) <= len(columns) / 2
        and not any(parts.same(key, own) for own in classes)
    ]
    groupings.sort(key=parts.count)
    enclosures = [key for key in groupings if key != ANIMAL and parts.fixes(ANIMAL, key)]
    return StudyDesign(parts, found, groupings, slopes, enclosures, observation)


def _replicate_codes(parts: Partitions, unit: Key, watch: Key, name: str) -> Integers:
    return parts.codes(unit) if unit else parts.spells(watch, name)


def _treatment(name: str, parts: Partitions, units: Units, kinds: Mapping[str, str]) -> Treatment:
    own, kind, is_float = (name,), kinds.get(name), parts.columns[name].dtype.kind == "f"
    is_number = is_float or kind == "quantity" or name == "hour"
    unit = units.largest_fixing(name, is_number)
    levels = [unit] if unit else []
    if unit in ((), units.watch) and (responding := units.responding(name)):
        levels += [key if is_number else (*key, name) for key in responding[:1]]
        unit = responding[0]
    if parts.same(own, ANIMAL) and (own == ANIMAL or kind == "identifier"):
        unit = next((key for key in units.occasions() if not parts.same(key, own)), ())
        levels = [unit] if unit else []
    # An animal with no pen is in none that could count.
    codes, known = _replicate_codes(parts, unit, units.watch, name), parts.known(unit)
    values, days = (
        typed(parts.columns[name], () if is_number else own),
        parts.columns.get(STUDY_DAY),
    )
    is_time = kind == "time" or name in _CLOCKS
    twins = [key for key in units.categories + units.times if parts.same(key, own)]
    return Treatment(
        name,
        is_number,
        unit,
        {"": len(np.unique(codes[known]))} if is_number else parts.count_by(codes, name, known),
        levels,
        days is not None and not is_time and drifts(values, days),
        [key[0] for key in twins if not is_number and key != own and not is_time],
    )
