"""The joints with PyMC, PyTensor and ArviZ. What differs between their versions belongs here."""

import pkgutil
import warnings
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import FunctionType, SimpleNamespace

import arviz
import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc.blocking import RaveledVars
from pymc.step_methods.hmc.quadpotential import QuadPotentialDiagAdapt
from pytensor.graph.replace import clone_replace
from pytensor.link.numba.cache import CACHED_SRC_FUNCTIONS

from analysis.core.arrays import Floats, LogDensity
from analysis.inference.disk_cache import DiskCache
from analysis.inference.numba_internals import Dispatcher, choose_caches_by
from analysis.inference.quarter_turns import StepStatistics


def _choose_cache(function: FunctionType) -> DiskCache | None:
    """PyTensor's code goes to our cache, under PyTensor's key. Other people's stays in Numba's."""
    key = CACHED_SRC_FUNCTIONS.get(function)
    if key is None:
        return None
    return DiskCache(function.__name__, lambda: str(key))


choose_caches_by(_choose_cache)


@contextmanager
def new_model() -> Iterator[pm.Model]:
    """Opens an empty PyMC model that checks no bounds, with PyTensor's C compiler turned off."""
    with pytensor.config.change_flags(cxx=""), pm.Model(check_bounds=False) as model:
        yield model


def compile_graph(
    graph: str,
    constants: Mapping[str, tuple[str, int]],
    variables: Sequence[str],
    options: Sequence[Hashable],
) -> Dispatcher:
    """A `compiled.Part`, whose constants have these types and dimensions.

    The function takes the variables' values, a likelihood's slopes by the parameters (or none), and
    the constants. It gives the log prior, the gradient with the likelihood's, and the parameters.
    """
    with new_model() as model, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Loop fusion failed")
        data = {
            name: pm.Data(f"given_{name}", np.full((2,) * dimensions, 2, dtype))
            for name, (dtype, dimensions) in constants.items()
        }
        rows = pkgutil.resolve_name(graph)(SimpleNamespace(**data), *options)
        [parameters] = model.replace_rvs_by_values([pt.concatenate(rows or [pt.zeros(0)])])
        values, slopes = [model.rvs_to_values[model[name]] for name in variables], pt.dvector()
        logp = pm.pytensorf.rewrite_pregrad(model.logp())
        tangent = (parameters[: slopes.shape[0]] * slopes).sum()
        gradient = pt.concatenate([part.ravel() for part in pt.grad(logp + tangent, values)])
        inputs = {it: it.type() for it in data.values()}
        function = pm.compile(
            [*values, slopes, *inputs.values()],
            clone_replace([logp, gradient, parameters], inputs),
            mode="NUMBA",
            on_unused_input="ignore",
        )
    # The bare Numba function keeps no state, so threads can share it.
    return function.vm.jit_fn


class NoUTurn:
    """PyMC's No-U-Turn sampler, which finds for itself how far each trajectory should go."""

    def __init__(
        self, log_density: LogDensity, size: int, target_accept: float, rng: np.random.Generator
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
            self._step = pm.NUTS(
                [pm.Flat("whitened", shape=size)],
                logp_dlogp_func=function,
                initial_point={"whitened": np.zeros(size)},
                potential=mass,
                step_scale=1.0,
                target_accept=target_accept,
                rng=rng.spawn(1)[0],
            )
        self._layout = (("whitened", (size,), size, np.dtype(float)),)

    def stop_tuning(self) -> None:
        self._step.stop_tuning()

    def step(self, position: Floats) -> tuple[Floats, StepStatistics]:
        with np.errstate(all="ignore"):
            moved, [statistics] = self._step.astep(RaveledVars(position, self._layout))
        return np.asarray(moved.data), {
            "diverging": statistics["diverging"],
            "energy": statistics["energy"],
            "n_steps": statistics["tree_size"],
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
