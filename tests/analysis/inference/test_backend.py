import re

import numpy as np
import pymc as pm
import pytest
from pymc.distributions.transforms import Interval

from analysis.inference.backend import CompiledModel, constant, new_model
from tests.product import ROOT


def compiled(build, name="x", size=2):
    with new_model() as model:
        build(name, constant(f"{name}_scale", np.full(size, 2.0)))
    return CompiledModel(model, {name: (size,)})


def test_models_with_the_same_names_keep_their_own_densities():
    builders = [
        lambda name, scale: pm.Normal(name, 0, scale),
        lambda name, scale: pm.Normal(name, 1, scale),
        lambda name, scale: pm.Laplace(name, 1, scale),
        lambda name, scale: pm.Laplace(name, 1, scale, transform=Interval(0, None)),
    ]
    point, values = np.array([0.3, -1.2]), set()
    for build in builders:
        values.add(compiled(build).log_prior(point)[0])
    assert len(values) == len(builders)


@pytest.mark.parametrize(
    "build",
    [
        lambda name, scale: pm.Normal(name, 0, scale),
        lambda name, scale: pm.HalfStudentT(name, nu=3, sigma=scale),
    ],
)
def test_one_graph_is_compiled_once_whatever_its_names_and_sizes(build):
    assert compiled(build)._function is compiled(build, "y", size=5)._function


def test_one_module_imports_numbas_internals():
    private = re.compile(r"numba\.(core|cpython|np)\b")
    users = [it.name for it in ROOT.glob("analysis/**/*.py") if private.search(it.read_text())]
    assert users == ["numba_internals.py"]
