"""The names that a user gives to a model's states. States with one name are merged."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.sequences.state_sequences import StateSequences
from tracks.errors import quoted

# What is suggested for a state that goes nowhere.
STAYING_PUT = "staying put"
_TAKEN = {"all", "any", "any_flight", "observed", "(long run)"}


def check_state_names(names: Sequence[str]) -> None:
    """Raises `ValueError`. Tables and options join states by the signs that are ruled out."""
    if len({name.casefold() for name in names}) < len(names) or not all(
        re.fullmatch(r"[^>+=,\x00-\x1f\ud800-\udfff]{1,40}", name) for name in names
    ):
        raise ValueError(
            "States need different names of up to 40 characters, with no > + = or comma."
        )
    if taken := _TAKEN.intersection(names):
        raise ValueError(f"The results use {quoted(taken)} themselves. Choose another name.")


@dataclass(frozen=True)
class Naming:
    """The model's `own` states, and the name that is `given` to each."""

    own: tuple[str, ...]
    given: tuple[str, ...]

    @classmethod
    def from_pairs(cls, pairs: Iterable[Sequence[str]]) -> Self:
        both = [(own, given) for own, given in pairs]
        return cls(tuple(own for own, _ in both), tuple(given for _, given in both))

    def as_pairs(self) -> list[list[str]]:
        """For JSON, in which the order of an object's keys may be lost. Empty if none is new."""
        return [list(pair) for pair in self.names.items()] if self.renames else []

    @property
    def states(self) -> tuple[str, ...]:
        """Each name once, in the place of its first state."""
        return tuple(dict.fromkeys(self.given))

    @property
    def renames(self) -> bool:
        return self.given != self.own

    @property
    def merges(self) -> bool:
        return len(self.states) < len(self.own)

    @property
    def names(self) -> dict[str, str]:
        return dict(zip(self.own, self.given, strict=True))

    @property
    def labels(self) -> dict[str, str]:
        """For what holds of one of the model's states alone, and so perhaps of only a part."""
        return {
            own: name if self.given.count(name) == 1 else f"{name} (part {own})"
            for own, name in self.names.items()
        }

    def parts_of(self, name: str) -> list[str]:
        """The model's own states that have this name."""
        return [own for own, given in self.names.items() if given == name]

    @property
    def positions(self) -> Integers:
        """Of each of the model's own states, among the `states`."""
        return np.array([self.states.index(name) for name in self.given], dtype=np.int8)

    @property
    def summing(self) -> Floats:
        """A matrix from amounts of the model's own states to those of the `states`."""
        return np.eye(len(self.states))[self.positions]

    def of(self, sequences: StateSequences) -> StateSequences:
        """Probabilities add up, and a switch between the parts of a state is none."""
        left_out = tuple(
            name for name in self.states if set(self.parts_of(name)) <= {*sequences.total.without}
        )
        named = replace(
            sequences, states=self.given, total=sequences.total._replace(without=left_out)
        )
        if not self.merges:
            return named
        return replace(
            named,
            # Drawn altitudes go with the model's own states.
            heights=sequences.heights and replace(sequences.heights, drawn=None),
            states=self.states,
            probabilities=sequences.probabilities @ self.summing,
            paths=self.positions[sequences.paths],
            viterbi=None if sequences.viterbi is None else self.positions[sequences.viterbi],
        )
