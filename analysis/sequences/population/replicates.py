"""The independent units that an average over some rows of a study rests on."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.core.wording import listed
from analysis.regression.study.description import counted
from analysis.regression.study.design import ANIMAL, FEWEST_LEVELS, StudyDesign
from analysis.regression.study.partitions import Key
from analysis.sequences.timelines import DATE

_DATE: Key = ("date",)
_STRETCHES = 10
_FEWEST_PERIODS = 4


class Replication(NamedTuple):
    """Each array numbers the rows' levels from zero.

    Attributes
    ----------
    units
        The replicates.
    shared
        Groupings that cut across them, such as dates on which all were watched.
    strata
        What the design fixed, so that differences between its levels are not chance.
    in_words
        Such as: 3 pens.
    """

    units: Integers
    shared: list[Integers]
    strata: Integers
    in_words: str


def renumbered(*codes: Integers) -> Integers:
    """The combinations of some codes, numbered from zero."""
    combined = np.zeros(len(codes[0]), dtype=np.int64)
    for own in codes:
        combined = pd.factorize(combined * (own.max() + 1) + own)[0]
    return combined


def count(codes: Integers) -> int:
    """How many levels there are, of codes that are numbered from zero."""
    return int(codes.max()) + 1


def nests_in(inner: Integers, outer: Integers) -> bool:
    """Whether each inner level lies in only one outer level."""
    return count(renumbered(inner, outer)) == count(inner)


def long_enough(units: Integers, animals: Integers, lengths: Floats) -> bool:
    """Whether a typical animal has three units' worth. A scrap of a day is hardly a replicate."""
    times, owners = np.bincount(units, lengths), np.empty(count(units), dtype=np.int64)
    owners[units] = animals
    worth = np.bincount(owners, times) ** 2 / np.maximum(np.bincount(owners, times**2), 1e-300)
    return bool(np.median(worth).round() >= FEWEST_LEVELS)


def equal_spans(animals: Integers, lengths: Floats) -> Integers:
    """Each animal's rows, in runs of about equal time."""
    own = pd.Series(lengths).groupby(animals)
    middles = ((own.cumsum() - lengths / 2) / own.transform("sum")).fillna(0).to_numpy()
    return renumbered(animals, np.minimum(middles * _STRETCHES, _STRETCHES - 1).astype(np.int64))


class Replicates:
    """Finds the `Replication` of any part of a study, such as the rows of one diet."""

    def __init__(self, design: StudyDesign, lengths: Floats) -> None:
        self._parts, self._lengths = design.partitions, lengths
        parts, self._watch = design.partitions, (design.observation,)
        given_to = [each.unit for each in design.treatments.values() if each.unit]
        pens = [key for key in design.enclosures + given_to if parts.fixes(ANIMAL, key)]
        self._nested = sorted(parts.distinct([ANIMAL, *pens]), key=parts.count)
        others = [key for key in design.groupings if len(key) == 1]
        # The dates have a part of their own, whatever their column is called.
        others = [key for key in others if key != _DATE and not parts.same(key, (DATE,))]
        self._others = [key for key in others if key not in (*self._nested, self._watch)]
        self._classes = tuple(name for name, it in design.treatments.items() if not it.is_number)
        self._dates = parts.columns[DATE].to_numpy()

    def of(self, rows: Integers) -> Replication:
        """The largest units that the study has three of, and these rows two."""
        strata, lacking = self._codes(self._classes, rows), ""
        for key in self._nested:
            units = self._codes(key, rows)
            if count(units) > 1 and self._parts.count(key) >= FEWEST_LEVELS:
                return self._with_shared(rows, units, strata, counted(key, count(units)), lacking)
            strata, lacking = renumbered(strata, units), f" of {counted(key, count(units))}"
        units, name = self._within_animals(rows)
        return self._with_shared(rows, units, strata, name, lacking)

    def _codes(self, key: Key, rows: Integers) -> Integers:
        return renumbered(self._parts.codes(key)[rows])

    def _within_animals(self, rows: Integers) -> tuple[Integers, str]:
        """Observations, or else days, or else long stretches of time."""
        animals, lengths = self._codes(ANIMAL, rows), self._lengths[rows]
        for key, codes in [(self._watch, self._parts.codes(self._watch)), (("day",), self._dates)]:
            if long_enough(units := renumbered(animals, codes[rows]), animals, lengths):
                return units, counted(key, count(units))
        units = equal_spans(animals, lengths)
        return units, counted(("stretch",), count(units))

    def _with_shared(
        self, rows: Integers, units: Integers, strata: Integers, name: str, lacking: str
    ) -> Replication:
        groupings: dict[Key, Integers] = {key: self._codes(key, rows) for key in self._others}
        groupings[_DATE] = np.unique(self._dates[rows], return_inverse=True)[1]
        shared, in_words = [], [name + lacking]
        for key, codes in groupings.items():
            levels = count(codes)
            if levels < FEWEST_LEVELS or nests_in(codes, units):
                continue
            shared.append(_periods(codes) if key == _DATE else codes)
            in_words.append(counted(key, levels))
        return Replication(units, shared, strata, listed(in_words))


def _periods(dates: Integers) -> Integers:
    """Runs of consecutive dates, because one day's weather is like the next's."""
    periods = min(count(dates), max(_FEWEST_PERIODS, round(count(dates) ** 0.5)))
    return np.asarray(dates * periods // count(dates))
