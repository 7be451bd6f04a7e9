"""Which groupings a study has, and against which of them each treatment must be judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from analysis.study.drift import STUDY_DAY, drifts
from analysis.study.partitions import Key, Partitions
from analysis.variables import is_unknown, typed

ANIMAL: Key = ("animal",)
# With fewer levels than this, nothing can be learnt of how a grouping's levels vary.
FEWEST_LEVELS = 3
_FEWEST_REPLICATES = 2
# A grouping is found unasked only if its levels hold more than this many observations on average.
_SHARED_BY = 4 / 3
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
    search = _Search(Partitions(columns), kinds, grouped_by, observation)
    found = {name: search.treatment(name) for name in dict.fromkeys(treatments)}
    parts = search.parts
    needed = [each.unit for each in found.values() if each.unit and each.replicated()]
    groupings = [ANIMAL, search.watch, *search.named, *needed, *search.shared[:_MOST_FOUND]]
    slopes = []
    for each in found.values():
        responding = search.responding(each.name) if each.replicated() else []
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


class _Search:
    def __init__(
        self, parts: Partitions, kinds: Mapping[str, str], named: Sequence[str], observation: str
    ) -> None:
        self.parts, self._kinds, self.watch = parts, kinds, (observation,)
        self.named = [(name,) for name in named]
        self._identifiers, self._times, self._categories = (
            self._holding_animals(kind) for kind in ("identifier", "time", "category")
        )
        shared = parts.distinct([*self.named, *self._identifiers, *self._times])
        most = parts.count(self.watch) / _SHARED_BY
        self.shared = sorted(
            (key for key in shared if FEWEST_LEVELS <= parts.count(key) <= most),
            key=lambda key: (not parts.fixes(ANIMAL, key), parts.count(key)),
        )

    def _holding_animals(self, kind: str) -> list[Key]:
        """Columns of a kind that are steady in each observation, with levels that animals share."""
        parts = self.parts
        keys = [(name,) for name in parts.columns if self._kinds.get(name) == kind]
        return [
            key
            for key in keys
            if key != ("hour",)
            and parts.count(key) > 1
            and parts.fixes(self.watch, key)
            and not parts.fixes(key, ANIMAL)
            and is_unknown(parts.columns[key[0]]).mean() < 0.5
        ]

    def _is_number(self, name: str) -> bool:
        is_float = self.parts.columns[name].dtype.kind == "f"
        return is_float or self._kinds.get(name) == "quantity" or name == "hour"

    def treatment(self, name: str) -> Treatment:
        parts, own, is_number = self.parts, (name,), self._is_number(name)
        fixing = [key for key in self._units(name, is_number) if parts.fixes(key, own)]
        unit = min(fixing, key=parts.count, default=())
        levels = [unit] if unit else []
        if unit in ((), self.watch) and (responding := self.responding(name)):
            levels += [key if is_number else (*key, name) for key in responding[:1]]
            unit = responding[0]
        if not is_number and parts.same(own, ANIMAL):
            unit = next((key for key in self._occasions() if not parts.same(key, own)), ())
            levels = [unit] if unit else []
        codes = parts.codes(unit) if unit else parts.spells(self.watch, name)
        values = typed(parts.columns[name], () if is_number else own)
        days = parts.columns.get(STUDY_DAY)
        is_time = self._kinds.get(name) == "time" or name in _CLOCKS
        twins = [key for key in self._categories + self._times if parts.same(key, own)]
        return Treatment(
            name,
            is_number,
            unit,
            {"": int(codes.max()) + 1} if is_number else parts.count_by(codes, name),
            levels,
            days is not None and not is_time and drifts(values, days),
            [key[0] for key in twins if not is_number and key != own and not is_time],
        )

    def _units(self, name: str, is_number: bool) -> list[Key]:
        """What a treatment may have been given to, whether or not anyone said so."""
        parts, own = self.parts, (name,)
        units = [ANIMAL, self.watch, *self.named, *self._identifiers]
        if is_number:
            return units + self._times
        # A time or a class with as many levels is another name for it, unless it is a batch.
        units += [
            key for key in self._times if parts.fixes(ANIMAL, key) or not parts.same(key, own)
        ]
        classes = [key for key in self._categories if not parts.same(key, own)]
        for key in classes:
            crosses = ((name, *other) for other in classes if not parts.same(key, other))
            if not any(parts.same(key, cross) for cross in crosses):
                units.append(key)
        return units

    def _occasions(self) -> list[Key]:
        """An observation and, if it runs over several dates, each of them."""
        if "date" in self.parts.columns:
            return self.parts.distinct([self.watch, (*self.watch, "date")])
        return [self.watch]

    def responding(self, name: str) -> list[Key]:
        """The groupings within which a treatment varies, from the largest down.

        Their levels may differ in their response to it.
        """
        parts = self.parts
        if parts.fixes(ANIMAL, (name,)):
            return []
        pens = [key for key in self.shared if parts.fixes(ANIMAL, key)]
        keys = parts.distinct([*pens[:1], ANIMAL, *self._occasions()])
        return [
            key
            for key in keys
            if parts.count(key) >= FEWEST_LEVELS and not parts.fixes(key, (name,))
        ][:2]
