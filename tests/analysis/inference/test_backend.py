import re
import subprocess
import sys

import numpy as np
import pymc as pm
import pytest
import scipy.stats

from analysis.inference.compiled import CompiledModel
from analysis.inference.parts import Part
from tests.product import ROOT


def graph(given, family, centre):
    return [getattr(pm, family)("x", centre, given.scale, shape=given.scale.shape)]


def part(family="Normal", centre=0, size=2):
    scale = {"scale": np.full(size, 2.0)}
    return Part(f"{__name__}:graph", scale, {"x": (size,)}, (family, centre))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (("Normal", 0), scipy.stats.norm(0, 2)),
        (("Normal", 1), scipy.stats.norm(1, 2)),
        (("Laplace", 1), scipy.stats.laplace(1, 2)),
    ],
)
def test_models_with_the_same_names_keep_their_own_densities(options, expected):
    point = np.array([0.3, -1.2])
    value, _ = CompiledModel([part(*options)]).log_prior(point)
    assert value == pytest.approx(expected.logpdf(point).sum())


def test_parts_of_any_size_share_one_compiled_graph_and_add_up():
    model, point = CompiledModel([part(), part(size=5)]), np.arange(7.0)
    assert len({each._function for each, *_ in model._parts}) == 1
    value, gradient = model.log_density(lambda x: (x @ point, point))(point)
    assert value == pytest.approx(scipy.stats.norm(0, 2).logpdf(point).sum() + point @ point)
    assert gradient == pytest.approx(point - point / 4)


_FIT = """
import sys
import numpy as np
import analysis, tracks
from analysis.models.movement.simulation import MovementTruth, simulate_walks

simulate_walks(MovementTruth(), 1, 300, np.random.default_rng(0)).to_csv("walk.csv", index=False)
dataset = tracks.read("walk.csv", options=tracks.ReadOptions(crs="EPSG:32632"))
analysis.fit(dataset, analysis.parse_spec({"model": "movement", "states": "2"}))
print({"pymc", "pytensor"} & set(sys.modules))
"""


def test_a_model_that_was_compiled_before_does_not_wait_for_pymc(tmp_path):
    line = [sys.executable, "-c", _FIT]
    printed = [subprocess.check_output(line, cwd=tmp_path, text=True) for _ in range(2)]
    assert printed[-1] == "set()\n"


def test_one_module_imports_numbas_internals():
    private = re.compile(r"numba\.(core|cpython|np)\b")
    users = [it.name for it in ROOT.glob("analysis/**/*.py") if private.search(it.read_text())]
    assert users == ["numba_internals.py"]
