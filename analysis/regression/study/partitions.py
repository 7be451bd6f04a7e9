"""How columns divide the rows of a study, and how those divisions relate."""

import numpy as np
import pandas as pd

from analysis.core.arrays import Flags, Integers
from analysis.regression.variables import is_unknown

# The columns whose combinations are the levels of a grouping, such as ("animal", "diet").
Key = tuple[str, ...]


class Partitions:
    def __init__(self, columns: pd.DataFrame) -> None:
        self.columns = columns
        self._codes: dict[Key, Integers] = {(): np.zeros(len(columns), dtype=np.int64)}

    def codes(self, key: Key) -> Integers:
        """Each row's level, numbered from zero in order of appearance."""
        if key not in self._codes:
            last = pd.factorize(self.columns[key[-1]], use_na_sentinel=False)[0]
            if len(key) > 1:
                last = pd.factorize(self.codes(key[:-1]) * (last.max() + 1) + last)[0]
            self._codes[key] = last
        return self._codes[key]

    def count(self, key: Key) -> int:
        return int(self.codes(key).max(initial=-1)) + 1

    def fixes(self, key: Key, other: Key) -> bool:
        """Whether each level of `key` has one level of `other`, as each pen has one diet."""
        own, theirs = self.codes(key), self.codes(other)
        any_one = np.empty(self.count(key), dtype=theirs.dtype)
        any_one[own] = theirs
        return bool((any_one[own] == theirs).all())

    def same(self, key: Key, other: Key) -> bool:
        return np.array_equal(self.codes(key), self.codes(other))

    def distinct(self, keys: list[Key]) -> list[Key]:
        """The first of each set of keys that divide the rows alike."""
        kept: list[Key] = []
        for key in keys:
            if not any(self.same(key, earlier) for earlier in kept):
                kept.append(key)
        return kept

    def known(self, key: Key) -> Flags:
        """The rows in which none of the key's columns is blank."""
        known = np.ones(len(self.columns), dtype=bool)
        for name in key:
            codes = self.codes((name,))
            levels = self.columns[name].iloc[np.unique(codes, return_index=True)[1]]
            known &= ~is_unknown(levels, ("animal", "observation", "track")).to_numpy()[codes]
        return known

    def count_by(self, codes: Integers, column: str, rows: Flags | bool = True) -> dict[str, int]:
        """For each value of a column, how many different codes it has, in some of the `rows`."""
        counted = pd.Series(np.where(rows, codes, np.nan))
        counts = counted.groupby(self.columns[column].to_numpy()).nunique()
        return {str(level): int(count) for level, count in counts.items()}

    def spells(self, within: Key, column: str) -> Integers:
        """Each row's run of one value of the column."""
        return np.cumsum(np.diff(self.codes((*within, column)), prepend=0) != 0)
