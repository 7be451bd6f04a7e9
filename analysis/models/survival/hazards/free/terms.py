"""What the log hazard's curve is made of, and where each part lies in the latent vector.

A transition's curve is its own trend and bends, plus its state's bends. A profile adds a curve for
each level of a treatment, so that this need not act in proportion, and a tilt for each replicate,
against which that curve is judged.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse

from analysis.core.arrays import Integers
from analysis.models.survival.hazards.free.baselines import BENDS, CURVES
from analysis.models.survival.stays.keys import RISK
from analysis.regression.matrices import Matrix, indicators
from analysis.regression.mixed.problem import Variance
from analysis.regression.variables import distinct_rows

# A transition gets a bend of its own for each so many stays, and a level of a treatment too.
_STAYS_TO_A_BEND = 15
_BENDS_SCALE, _LEVELS_SCALE, _TILTS_SCALE = 1.0, 0.3, 0.2


@dataclass(frozen=True)
class Term:
    """Normal effects with one SD. Each adds to one of the `CURVES`, for one of the `levels`.

    `level` and `curve` say which, for each effect. A term that is `of_replicates` is a frailty.
    """

    name: str
    levels: pd.MultiIndex
    level: Integers
    curve: Integers
    scale: float
    pool: str = ""
    of_replicates: bool = False

    def level_of(self, table: pd.DataFrame) -> Integers:
        """-1 where a row has none of its levels."""
        keys = pd.MultiIndex.from_frame(table[list(self.levels.names)])
        return np.asarray(self.levels.get_indexer(keys))

    def encode(self, table: pd.DataFrame) -> Matrix:
        """From its effects to the coefficients of each row's `CURVES`, row after row."""
        pairs = (indicators(self.level_of(table), len(self.levels)) @ self._by_level).tocoo()
        rows = pairs.row.astype(np.int64) * CURVES + self.curve[pairs.col]
        return Matrix((pairs.data, (rows, pairs.col)), (len(table) * CURVES, len(self.level)))

    @property
    def _by_level(self) -> Matrix:
        return indicators(self.level, len(self.levels)).T.tocsr()


class Terms(NamedTuple):
    """The latent vector ends with the effects of these, and then each transition's trend."""

    of_exits: list[Term]
    of_profiles: list[Term]
    exits: pd.DataFrame

    @property
    def size(self) -> int:
        return sum(len(term.level) for term in self.of_exits + self.of_profiles) + len(self.exits)

    def spans(self, start: int) -> Iterator[tuple[Term, slice]]:
        for term in self.of_exits + self.of_profiles:
            yield term, slice(start, start := start + len(term.level))

    def variances(self, start: int, first: int) -> list[Variance]:
        return [
            Variance(term.name, span, term.scale, first + at, _size_of(term), term.pool)
            for at, (term, span) in enumerate(self.spans(start))
        ]

    def effects(self) -> tuple[Integers, Integers]:
        """For each value, trends included: its level among those of all terms, and its curve."""
        terms, trends = self.of_exits + self.of_profiles, np.arange(len(self.exits))
        *firsts, end = np.cumsum([0, *(len(term.levels) for term in terms)])
        levels = [term.level + first for term, first in zip(terms, firsts, strict=True)]
        curves = [term.curve for term in terms]
        return np.concatenate([*levels, end + trends]), np.concatenate([*curves, 0 * trends])

    def encode_exits(self) -> Matrix:
        count = len(self.exits)
        trends = indicators(np.arange(count) * CURVES, count * CURVES).T
        blanks = [Matrix((count * CURVES, len(term.level))) for term in self.of_profiles]
        own = [term.encode(self.exits) for term in self.of_exits]
        return scipy.sparse.hstack([*own, *blanks, trends], format="csr")

    def encode_profiles(self, profiles: pd.DataFrame) -> tuple[Integers, pd.Series, Matrix]:
        """Profiles with one curve are a *class*: each one's, and the classes' risks and rows."""
        names = [RISK, *(name for term in self.of_profiles for name in term.levels.names)]
        index, classes = distinct_rows(profiles[list(dict.fromkeys(names))])
        rows = len(classes) * CURVES
        before = Matrix((rows, sum(len(term.level) for term in self.of_exits)))
        blocks = [before, *(term.encode(classes) for term in self.of_profiles)]
        matrix = scipy.sparse.hstack([*blocks, Matrix((rows, len(self.exits)))], format="csr")
        return index, classes[RISK], matrix


def _size_of(term: Term) -> int:
    """Curves are factored exactly, whatever their number."""
    return len(term.level) if term.of_replicates else 0


def choose_terms(
    transitions: pd.DataFrame,
    stays: pd.DataFrame,
    treatments: Sequence[str],
    replicates: Sequence[Sequence[str]],
) -> Terms:
    """`stays` has `|risk`, the `treatments`, and the columns of each grouping of `replicates`."""
    exits = pd.DataFrame({RISK: transitions["risk"], "transition": transitions["name"]})
    of_exits, of_profiles = [], []
    for risk, own in transitions.groupby("risk"):
        counts = own["count"].groupby([own["risk"].rename(RISK)]).sum()
        of_exits.append(_curves(f"bends ({risk})", counts, 1, _BENDS_SCALE, "bends"))
        if len(own) > 1:
            counts = own["count"].groupby([own["name"].rename("transition")]).sum()
            of_exits.append(_curves(f"exits' bends ({risk})", counts, 1, _BENDS_SCALE, "exits"))
    for name in treatments:
        for risk, counts in stays.groupby([RISK, name]).size().groupby(level=0):
            if len(counts) > 1:
                title = f"curves by {name} ({risk})"
                of_profiles.append(_curves(title, counts, 0, _LEVELS_SCALE, f"curves by {name}"))
    for key in replicates:
        levels = pd.MultiIndex.from_frame(distinct_rows(stays[[RISK, *key]])[1])
        title, each = f"tilts by {':'.join(it[1:] for it in key)}", np.arange(len(levels))
        of_profiles.append(Term(title, levels, each, 0 * each, _TILTS_SCALE, of_replicates=True))
    return Terms([term for term in of_exits if len(term.level)], of_profiles, exits)


def _curves(name: str, counts: pd.Series, first: int, scale: float, pool: str) -> Term:
    """Each level gets the curves from the `first` on, as far as its count of stays can tell."""
    ends = 1 + np.minimum(counts.to_numpy() // _STAYS_TO_A_BEND, BENDS)
    level, curve = np.nonzero((np.arange(CURVES) >= first) & (np.arange(CURVES) < ends[:, None]))
    return Term(name, pd.MultiIndex.from_frame(counts.index.to_frame()), level, curve, scale, pool)
