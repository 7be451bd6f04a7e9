"""Whether the survival model's intervals hold what they claim, over many small simulated studies.

Each has 16 hens on 4 days, with a breed effect, and its own truth. The families take turns.

    python benchmarks/survival_calibration.py [STUDIES]
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from calibration import covered, report_coverage
from threadpoolctl import threadpool_limits

import tracks
from analysis import SurvivalSpec
from analysis.core.progress import ignore
from analysis.models.survival.inference import infer
from analysis.models.survival.planning import make_plan
from analysis.models.survival.simulation import HENS, simulate_hens

SHAPES = {"weibull": (0.6, 1.4), "gamma": (0.6, 2), "lognormal": (0.8, 1.6), "exponential": (1, 1)}
FORMULA = "0 + transition + breed + (1|hen) + (1|hen:date)"


def run_study(seed):
    rng, family = np.random.default_rng(seed), list(SHAPES)[seed % len(SHAPES)]
    breed, shape = rng.normal(0, 0.2), rng.uniform(*SHAPES[family])
    changes = {
        "coefficient": {name: rng.uniform(7.3, 8.7) for name in HENS.coefficient},
        "sd": {name: rng.uniform(0.2, 0.5) for name in ("hen", "hen:date")},
        "effects": {"brown": breed, "white": -breed},
    }
    truth = HENS.model_copy(update=changes | {"family": family, "shape": shape})
    with tempfile.TemporaryDirectory() as folder:
        simulate_hens(truth, 2, 8, 4, rng).to_csv(path := Path(folder) / "hens.csv", index=False)
        dataset = tracks.read(path)
    spec = SurvivalSpec(formula=FORMULA, shape_formula="1", family=family, seed=seed)
    [model] = make_plan(dataset, spec).models
    posterior = infer(
        model.stays, model.cells, model.shape, model.priors, spec, ignore
    ).mixed.posterior
    values = {f"transition[{name}]": value for name, value in truth.coefficient.items()}
    values |= truth.sd | {"breed[brown]": breed, "all": shape}
    table = posterior.table()
    facts = {"converged": not posterior.diagnosis.reasons()}
    return covered(table.assign(truth=table["level"].map(values))), facts


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=[1]) as pool:
        report_coverage(list(pool.map(run_study, range(count))))
