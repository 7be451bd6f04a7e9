"""The joints with PyMC, PyTensor and ArviZ. What differs between their versions belongs here."""

import warnings
import weakref
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from types import FunctionType, SimpleNamespace
from typing import TypedDict

import arviz
import numba
import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from numpy.typing import ArrayLike
from pymc.blocking import RaveledVars
from pymc.step_methods.hmc.quadpotential import QuadPotentialDiagAdapt
from pytensor.graph.basic import Apply
from pytensor.graph.op import Op
from pytensor.graph.replace import clone_replace
from pytensor.link.numba.cache import CACHED_SRC_FUNCTIONS
from pytensor.link.numba.dispatch.basic import numba_njit, register_funcify_and_cache_key

from analysis.core.arrays import Floats, Integers, LogDensity
from analysis.inference.disk_cache import DiskCache
from analysis.inference.fingerprints import fingerprint
from analysis.inference.graphs import structure_of
from analysis.inference.numba_internals import Dispatcher, choose_caches_by

_PATH_LENGTHS = (1.3, 2.4)

# The graph refers to a likelihood by number. Data and sizes thus stay out of the compiled code,
# one cached copy serves every dataset, and each chain can bring its own buffers.
_LIKELIHOODS: weakref.WeakValueDictionary[int, LogDensity] = weakref.WeakValueDictionary()


# By the structure of the model's graph.
_COMPILED: dict[Hashable, Dispatcher] = {}


def _choose_cache(function: FunctionType) -> DiskCache | None:
    """PyTensor's code goes to our cache, under PyTensor's key. Other people's stays in Numba's."""
    key = CACHED_SRC_FUNCTIONS.get(function)
    if key is None:
        return None
    return DiskCache(function.__name__, lambda: str(key))


choose_caches_by(_choose_cache)


def _register(likelihood: LogDensity) -> Integers:
    _LIKELIHOODS[id(likelihood)] = likelihood
    return np.array(id(likelihood), dtype=np.int64)


def _call_likelihood(handle: int, parameters: Floats) -> tuple[float, Floats]:
    return _LIKELIHOODS[handle](parameters)


def _no_likelihood(parameters: Floats) -> tuple[float, Floats]:
    return 0.0, np.zeros_like(parameters)


class _Likelihood(Op):  # type: ignore[misc]
    """A log-likelihood that brings its own gradient."""

    __props__ = ()

    def make_node(self, handle: pt.TensorVariable, parameters: pt.TensorVariable) -> Apply:
        return Apply(self, [handle, parameters], [pt.dscalar(), pt.dvector()])

    def perform(self, node: Apply, inputs: list[Floats], outputs: list[list[Floats]]) -> None:
        value, gradient = _call_likelihood(int(inputs[0]), inputs[1])
        outputs[0][0], outputs[1][0] = np.asarray(value), gradient

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[False, False], [True, False]]

    def pullback(
        self,
        inputs: list[pt.TensorVariable],
        outputs: list[pt.TensorVariable],
        cotangents: list[pt.TensorVariable],
    ) -> list[pt.TensorVariable]:
        return [pytensor.gradient.disconnected_type(), cotangents[0] * outputs[1]]

    L_op = pullback  # Its name before PyTensor 3.


@register_funcify_and_cache_key(_Likelihood)  # type: ignore[untyped-decorator]
def _compile_likelihood(op: Op, **context: object) -> tuple[Dispatcher, str]:
    def likelihood(handle: Integers, parameters: Floats) -> tuple[Floats, Floats]:
        number = handle.item()
        with numba.objmode(value="float64", gradient="float64[::1]"):
            value, gradient = _call_likelihood(number, parameters)
        return np.array(value), gradient

    return numba_njit(likelihood), fingerprint(likelihood.__code__)


@contextmanager
def new_model() -> Iterator[pm.Model]:
    """Opens an empty PyMC model that checks no bounds, with PyTensor's C compiler turned off."""
    with pytensor.config.change_flags(cxx=""), pm.Model(check_bounds=False) as model:
        yield model


def constant(name: str, value: ArrayLike, dtype: type = float) -> pt.TensorVariable:
    """A number or vector that may change between fits without recompiling."""
    return pm.Data(name, np.array(value, dtype=dtype))


def observe(parameters: pt.TensorVariable) -> None:
    """Give the model being built a likelihood of this vector, which `log_density` will name."""
    pm.Deterministic("parameters", parameters)
    pm.Potential(
        "likelihood", _Likelihood()(pm.Data("handle", _register(_no_likelihood)), parameters)[0]
    )


def _structure(model: pm.Model, names: list[str], constants: list[pt.TensorVariable]) -> Hashable:
    """Of all that `_compile` reads. Building the log density itself would take far longer."""
    free = [model[name] for name in names]
    unconstrained = []
    for variable in free:
        if transform := model.rvs_to_transforms[variable]:
            variable = transform.forward(variable, *variable.owner.inputs)
        unconstrained.append(variable)
    groups = [unconstrained, model.basic_RVs, model.potentials, model.deterministics]
    outputs = [variable for group in groups for variable in group]
    return tuple(map(len, groups)), structure_of(constants, outputs)


def _compile(model: pm.Model, names: list[str], constants: list[pt.TensorVariable]) -> Dispatcher:
    values = [model.rvs_to_values[model[name]] for name in names]
    observed = "handle" in model.named_vars
    handle = model["handle"] if observed else pt.lscalar()
    inputs = {data: data.type() for data in [handle, *constants]}
    with pytensor.config.change_flags(cxx=""), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Loop fusion failed")
        logp = pm.pytensorf.rewrite_pregrad(model.logp())
        gradient = pt.concatenate([part.ravel() for part in pt.grad(logp, values)])
        parameters = model.replace_rvs_by_values([model["parameters"]]) if observed else []
        outputs = clone_replace([logp, gradient, *parameters], inputs)
        with model:
            function = pm.compile(
                [*values, *inputs.values()], outputs, mode="NUMBA", on_unused_input="ignore"
            )
    # The bare Numba function keeps no state, so threads can share it.
    return function.vm.jit_fn


class CompiledModel:
    """A model's log density on PyMC's unconstrained scale, as a function of one flat vector."""

    def __init__(self, model: pm.Model, shapes: dict[str, tuple[int, ...]]) -> None:
        """`shapes` gives each free variable's unconstrained shape, in the vector's order."""
        constants = [data for data in model.data_vars if data.name != "handle"]
        structure = _structure(model, list(shapes), constants)
        if structure not in _COMPILED:
            _COMPILED[structure] = _compile(model, list(shapes), constants)
        self._function = _COMPILED[structure]
        self._constants = [data.get_value() for data in constants]
        ends = np.cumsum([np.prod(shape, dtype=int) for shape in shapes.values()])
        self._parts = list(zip([0, *ends], ends, shapes.values(), strict=False))
        self.size = int(ends[-1])
        self._no_likelihood = _register(_no_likelihood)
        self.log_prior(np.zeros(self.size))  # Numba compiles on the first call.

    def _evaluate(self, point: Floats, handle: Integers) -> tuple[Floats, ...]:
        values = [point[start:end].reshape(shape) for start, end, shape in self._parts]
        return tuple(self._function(*values, handle, *self._constants))

    def parameters(self, point: Floats) -> Floats:
        """The vector that the likelihood is given at this point."""
        return np.asarray(self._evaluate(point, self._no_likelihood)[2])

    def log_prior(self, point: Floats) -> tuple[float, Floats]:
        logp, gradient, *_ = self._evaluate(point, self._no_likelihood)
        return float(logp), gradient

    def log_density(self, likelihood: LogDensity) -> LogDensity:
        def evaluate(point: Floats) -> tuple[float, Floats]:
            logp, gradient, _ = self._evaluate(point, _register(likelihood))
            return float(logp), gradient

        return evaluate


class StepStatistics(TypedDict):
    """Under ArviZ's names."""

    diverging: bool
    energy: float
    n_steps: int
    step_size: float


class Hamiltonian:
    """PyMC's samplers, on coordinates in which the target is about standard normal.

    Where it is very nearly so, a path of about a quarter turn gives an independent draw. That is
    half the work of the No-U-Turn sampler, which has to overshoot to know where to stop.
    """

    def __init__(
        self,
        log_density: LogDensity,
        size: int,
        target_accept: float,
        rng: np.random.Generator,
        *,
        no_u_turn: bool,
    ) -> None:
        function = SimpleNamespace(
            _pytensor_function=log_density,
            _raveled_inputs=True,
            _extra_vars_shared={},
            dtype="float64",
        )
        # The scales are nearly right already: lean on them, and never forget them.
        mass = QuadPotentialDiagAdapt(
            size,
            np.zeros(size),
            np.ones(size),
            initial_weight=30,
            adaptation_window=10**6,
            discard_window=20,
            early_update=True,
            rng=rng.spawn(1)[0],
        )
        with new_model():
            self._step = (pm.NUTS if no_u_turn else pm.HamiltonianMC)(
                [pm.Flat("whitened", shape=size)],
                logp_dlogp_func=function,
                initial_point={"whitened": np.zeros(size)},
                potential=mass,
                step_scale=1.0,
                target_accept=target_accept,
                rng=rng.spawn(1)[0],
            )
        self._rng, self._no_u_turn = rng, no_u_turn
        self._layout = (("whitened", (size,), size, np.dtype(float)),)

    def stop_tuning(self) -> None:
        self._step.stop_tuning()

    def step(self, position: Floats) -> tuple[Floats, StepStatistics]:
        if not self._no_u_turn:
            self._step.path_length = self._rng.uniform(*_PATH_LENGTHS) + self._step.step_size / 2
        with np.errstate(all="ignore"):
            moved, [statistics] = self._step.astep(RaveledVars(position, self._layout))
        return np.asarray(moved.data), {
            "diverging": statistics["diverging"],
            "energy": statistics["energy"],
            "n_steps": statistics["tree_size" if self._no_u_turn else "n_steps"],
            "step_size": self._step.step_size,
        }


def smoothed_log_weights(log_likelihoods: Floats) -> tuple[Floats, Floats]:
    """Pareto-smoothed weights for leaving each row out, with a column for each draw; and each k."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        if arviz.__version__.startswith("0."):
            log_weights, pareto_k = arviz.psislw(-log_likelihoods)
        else:
            from arviz_stats.base import array_stats

            log_weights, pareto_k = array_stats.psislw(log_likelihoods)
    return np.asarray(log_weights), np.asarray(pareto_k)
