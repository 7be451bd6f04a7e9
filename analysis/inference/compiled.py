"""A PyMC model as compiled code. Once that is cached, PyMC is not even imported."""

import functools
import importlib.util
import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

import numba.extending
import numpy as np

from analysis.core.arrays import Floats, LogDensity
from analysis.inference.disk_cache import DiskCache
from analysis.inference.fingerprints import digest
from analysis.inference.numba_internals import set_cache
from analysis.inference.parts import Part

_NO_SLOPES = np.empty(0)


class _CompiledPart:
    def __init__(self, part: Part) -> None:
        self._constants = [np.array(value, order="C") for value in part.constants.values()]
        types = [(it.dtype.name, it.ndim) for it in self._constants]
        kinds = zip(part.constants, types, strict=True)
        self._function = _function_for(part.graph, tuple(kinds), tuple(part.shapes), part.options)
        ends = list(itertools.accumulate(map(math.prod, part.shapes.values())))
        self._variables = list(zip(map(slice, [0, *ends], ends), part.shapes.values(), strict=True))
        self.size = ends[-1]
        self.parameter_count = len(self(np.zeros(self.size))[2])

    def __call__(self, point: Floats, slopes: Floats = _NO_SLOPES) -> tuple[Floats, ...]:
        """The log prior, its gradient plus that of slopes . parameters, and the parameters."""
        values = [point[span].reshape(shape) for span, shape in self._variables]
        return self._function((*values, slopes, *self._constants))


@functools.cache
def _function_for(
    graph: str,
    constants: tuple[tuple[str, tuple[str, int]], ...],
    variables: tuple[str, ...],
    options: tuple[Hashable, ...],
) -> Callable[[tuple[Floats, ...]], tuple[Floats, ...]]:
    def evaluate(*arguments: Floats) -> tuple[Floats, ...]:
        raise NotImplementedError

    # Numba asks for this only if the cache lacks the function that calls it.
    @numba.extending.overload(evaluate, strict=False)  # type: ignore[untyped-decorator]
    def build(*types: object) -> Callable[..., tuple[Floats, ...]]:
        from analysis.inference.backend import compile_graph

        compiled = compile_graph(graph, dict(constants), variables, options)
        return lambda *arguments: compiled(*arguments)

    function = numba.njit(lambda arguments: evaluate(*arguments))
    sources = map(_source_of, [graph.partition(":")[0], "analysis.inference.backend", __name__])
    key = digest(graph, constants, variables, options, *sources)
    set_cache(function, DiskCache(graph.partition(":")[2], lambda: key))
    return function  # type: ignore[no-any-return]


@functools.cache
def _source_of(module: str) -> bytes:
    found = importlib.util.find_spec(module)
    assert found
    return Path(str(found.origin)).read_bytes()


class CompiledModel:
    """A model's log density on PyMC's unconstrained scale, as a function of one flat vector.

    Its parts are compiled one by one, so that any combination of them costs no more.
    """

    def __init__(self, parts: Sequence[Part]) -> None:
        compiled = list(map(_CompiledPart, parts))
        spans = (
            itertools.starmap(slice, itertools.pairwise(itertools.accumulate(sizes, initial=0)))
            for sizes in ([it.size for it in compiled], [it.parameter_count for it in compiled])
        )
        self._parts = list(zip(compiled, *spans, strict=True))
        self.size = sum(it.size for it in compiled)

    def parameters(self, point: Floats) -> Floats:
        """The vector that the likelihood is given at this point."""
        return np.concatenate([part(point[own])[2] for part, own, _ in self._parts])

    def log_prior(self, point: Floats, slopes: Floats = _NO_SLOPES) -> tuple[float, Floats]:
        """To its gradient is added that of a likelihood with these `slopes` by the parameters."""
        value, gradient = 0.0, np.empty(self.size)
        for part, own, parameters in self._parts:
            log_prior, gradient[own], _ = part(point[own], slopes[parameters])
            value += float(log_prior)
        return value, gradient

    def log_density(self, likelihood: LogDensity) -> LogDensity:
        def evaluate(point: Floats) -> tuple[float, Floats]:
            value, slopes = likelihood(self.parameters(point))
            log_prior, gradient = self.log_prior(point, slopes)
            return value + log_prior, gradient

        return evaluate
