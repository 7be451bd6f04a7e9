"""A plain description of a PyMC model, from which it can be built or found in the cache."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from numpy.typing import ArrayLike

Shapes = dict[str, tuple[int, ...]]


class Part(NamedTuple):
    """Some of a model's variables, whose priors owe nothing to those of its other parts.

    Attributes
    ----------
    graph
        As "module:function". In an open PyMC model, that is given the `constants` as tensors and
        then the `options`, and gives vectors for the likelihood. The cache knows it by its source,
        so the module may import nothing of ours.
    constants
        Floats or integers. They may change in value and size without recompiling.
    shapes
        Of each free variable on its unconstrained scale, in the order of the model's vector.
    """

    graph: str
    constants: Mapping[str, ArrayLike]
    shapes: Shapes
    options: tuple[Hashable, ...] = ()
