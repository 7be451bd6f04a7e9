"""What a treatment may have been given to, whether or not anyone said so."""

import itertools
from collections.abc import Mapping, Sequence

from analysis.regression.study.partitions import Key, Partitions
from tracks.columns.kinds import name_parts
from tracks.columns.vocabulary import CLASSES
from tracks.reading.names import RATER_NAMES, named

ANIMAL: Key = ("animal",)
_DATE: Key = ("date",)
# With fewer levels than this, nothing can be learnt of how a grouping's levels vary.
FEWEST_LEVELS = 3
# A grouping is found unasked only if its levels hold more than this many observations on average.
_SHARED_BY = 4 / 3
# Such as 3, P12 or b, as opposed to a word.
_NUMBERED = r".*\d.*|.{1,2}"


class Units:
    """The columns that are steady within each observation, with levels that animals share.

    `shared` are those that are groupings whatever the treatment, pens first.
    """

    def __init__(
        self, parts: Partitions, kinds: Mapping[str, str], given: Sequence[str], observation: str
    ) -> None:
        self._parts, self._kinds, self.watch = parts, kinds, (observation,)
        self.named = [(name,) for name in given]
        self._identifiers, self.times, self.categories = (
            self._holding_animals(kind) for kind in ("identifier", "time", "category")
        )
        shared = parts.distinct([*self.named, *self._identifiers, *self.times])
        most = parts.count(self.watch) / _SHARED_BY
        self.shared = sorted(
            (key for key in shared if FEWEST_LEVELS <= parts.count(key) <= most),
            key=lambda key: (not parts.fixes(ANIMAL, key), parts.count(key)),
        )

    def _holding_animals(self, kind: str) -> list[Key]:
        parts = self._parts
        keys = [(name,) for name in parts.columns if self._kinds.get(name) == kind]
        return [
            key
            for key in keys
            if key != ("hour",)
            and not named(RATER_NAMES, key)
            and parts.count(key) > 1
            and parts.fixes(self.watch, key)
            and not parts.fixes(key, ANIMAL)
            and parts.known(key).mean() > 0.5
        ]

    def largest_fixing(self, name: str, is_number: bool) -> Key:
        """The unit with the fewest levels that each have one value of a treatment, if any does."""
        parts, own = self._parts, (name,)
        larger = [*self.named, *self._identifiers]
        if is_number:
            larger += self.times
        else:
            # A time with as many levels is another name for it, unless it is a batch of animals.
            larger += [
                it for it in self.times if parts.fixes(ANIMAL, it) or not parts.same(it, own)
            ]
            larger += [key for key in self.categories if self._is_enclosure(key, name)]
        fixing = [key for key in larger if parts.fixes(key, own)]
        if not fixing and parts.fixes(ANIMAL, own) and not is_number:
            fixing = self._numbered_afresh(name)
        fixing += [key for key in (ANIMAL, self.watch) if parts.fixes(key, own)]
        return min(sorted(fixing, key=lambda key: key != ANIMAL), key=parts.count, default=())

    def _is_enclosure(self, key: Key, name: str) -> bool:
        """A category may be a pen under an unusual name, or only a finer class, such as a dose."""
        parts = self._parts
        others = [other for other in self.categories if not parts.same(key, other)]
        if any(parts.same(key, (name, *other)) for other in [(), *others]):
            return False
        if CLASSES.intersection(name_parts(key[0])):
            return False
        levels = parts.columns[key[0]].drop_duplicates().astype(str)
        is_numbered = bool(levels.str.fullmatch(_NUMBERED).all())
        return is_numbered or min(parts.count_by(parts.codes(key), name).values()) >= FEWEST_LEVELS

    def _numbered_afresh(self, name: str) -> list[Key]:
        """Pen 1 of one room, or of one diet, need not be pen 1 of another.

        Nothing in the data tells that from pens that hold both diets. Taking each combination as
        a unit is sound either way.
        """
        parts = self._parts
        pens = [key for key in [*self.named, *self._identifiers] if parts.fixes(ANIMAL, key)]
        pens.sort(key=parts.count, reverse=True)
        keys = [(*pen, *room) for pen, room in itertools.combinations(pens, 2)]
        keys = [key for key in keys if parts.fixes(key, (name,)) and not parts.same(key, ANIMAL)]
        return keys or [(*pen, name) for pen in pens[:1]]

    def occasions(self) -> list[Key]:
        """An observation and, if it runs over several dates, each of them."""
        if "date" in self._parts.columns:
            return self._parts.distinct([self.watch, (*self.watch, "date")])
        return [self.watch]

    def responding(self, name: str) -> list[Key]:
        """The groupings within which a treatment varies, from the largest down.

        Their levels may differ in their response to it.
        """
        parts = self._parts
        if parts.fixes(ANIMAL, (name,)):
            return []
        pens = [key for key in self.shared if parts.fixes(ANIMAL, key)]
        larger = [_DATE] if self._follows_the_clock(name) else pens[:1]
        keys = parts.distinct([*larger, ANIMAL, *self.occasions()])
        keys = [key for key in keys if parts.count(key) >= FEWEST_LEVELS]
        return [key for key in keys if not parts.fixes(key, (name,))][:2]

    def _follows_the_clock(self, name: str) -> bool:
        """Whether animals get a class all at once, as they share each night and all else in it."""
        parts = self._parts
        if self._kinds.get(name) != "category" or not {"date", "hour"} <= set(parts.columns):
            return False
        return not parts.fixes(_DATE, ANIMAL) and (
            name == "window" or parts.fixes(("date", "hour"), (name,))
        )
