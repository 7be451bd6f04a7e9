"""The names of what a study sets out to learn."""

from collections.abc import Mapping
from typing import NamedTuple

ANY = "any"


class Measure(NamedTuple):
    """As in a result's tables: `quantity` is `share`, `mean_s`, `median_s` or `probability`."""

    state: str
    to: str
    quantity: str


class Claim(NamedTuple):
    """That a measure is greater, or else less, at one level of the treatment than at another."""

    level: str
    versus: str
    measure: Measure
    greater: bool


Answers = dict[Measure, float]
# The weight in the population of each dose, which is a multiple of the treatment's effect.
Mixture = Mapping[float, float]
