"""Whether the flight model's intervals hold what they claim, over many small simulated studies.

Each study has 8 birds and 2,400 steps, with a truth drawn near the eagles' and away from the
priors' bounds. Sex has no effect. With `gaps`, as in Appendix S4 of Pirotta et al., 8% of the fixes
are lost, 5% lack an altitude, and each has its own vertical error.

    python benchmarks/flight_calibration.py [STUDIES] [gaps]
"""

import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from calibration import covered, report_coverage
from threadpoolctl import threadpool_limits

import analysis
import tracks
from analysis.core.progress import ignore
from analysis.models.budget.running import compare
from analysis.models.flight.preset import EMISSIONS
from analysis.models.flight.simulation import EAGLES, simulate_tracks
from analysis.models.hidden_states.decoding import as_sequences
from analysis.models.hidden_states.running import sample_states
from analysis.sequences.step_tables import states_table
from analysis.sequences.timelines import decoded_timeline

GAPS = "gaps" in sys.argv


def draw_truth(rng):
    def moved(values, ties):
        return tuple(np.array(values) * rng.uniform(0.9, 1.1, 5)[ties])

    switch = 0.8 * np.eye(5) + 0.2 * rng.dirichlet(np.full(5, 4), 5)
    changes = {
        "climb_m": moved(EAGLES.climb_m, [0, 0, 2, 3, 4]),
        "step_scale_m": moved(EAGLES.step_scale_m, [0, 0, 2, 3, 4]),
        "step_shape": moved((3.6, 3.6, 2.2, 0.93, 2.2), [0, 0, 2, 3, 4]),
        "turn_concentration": moved((0.84, 0.84, 0.63, 0.2, 0.84), [0, 0, 2, 3, 0]),
        "switch": tuple(map(tuple, switch)),
        "first": tuple(rng.dirichlet(np.full(5, 4))),
    }
    return EAGLES.model_copy(update=changes | {"altitude_error_m": 0 if GAPS else 25})


def spoil(fixes, rng):
    errors = rng.uniform(10, 40, len(fixes)).round()
    heights = rng.normal(fixes["height-above-msl"], errors)
    heights[rng.random(len(fixes)) < 0.05] = np.nan
    fixes = fixes.assign(**{"height-above-msl": heights, "vertical-error-numerical": errors})
    return fixes[rng.random(len(fixes)) > 0.08]


def run_study(seed):
    rng = np.random.default_rng(seed)
    fixes = simulate_tracks(truth := draw_truth(rng), 8, 32, 2400, rng)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "birds.csv"
        (spoil(fixes, rng) if GAPS else fixes).to_csv(path, index=False)
        dataset = tracks.read(path)
    assert dataset.table["vertical_error_m"].notna().any() == GAPS
    spec = analysis.BudgetSpec(formula="sex", seed=seed)
    _, posterior, decoded, *_ = sample_states(
        dataset, analysis.FlightSpec(seed=seed), ignore, compare=False
    )
    values = [value for name in EMISSIONS for value in getattr(truth, name)]
    values += [*np.ravel(truth.switch), *truth.first]
    parameters = posterior.table().assign(truth=values).dropna(subset="rhat")
    # Gliding repeats the directed thermal's parameters.
    parameters = parameters.drop_duplicates(["parameter", "sd"])
    fixes["start"] = fixes["timestamp"].dt.tz_localize("UTC")
    states = states_table(as_sequences(decoded)).merge(
        fixes, left_on=["animal", "start"], right_on=["individual-local-identifier", "start"]
    )
    # The shares of these very tracks, whose only doubt is that about the states.
    shares = [
        np.bincount(path, minlength=len(decoded.states)) / len(path) for path in decoded.paths
    ]
    lower, upper = np.quantile(shares, [0.025, 0.975], axis=0, method="weibull")
    budget = pd.DataFrame({"state": decoded.states, "lower": lower, "upper": upper})
    budget = budget.assign(
        parameter="budget",
        level=budget["state"],
        truth=budget["state"].map(states["true_state"].value_counts(normalize=True)),
    )
    facts = {
        "converged": not posterior.diagnosis.reasons(),
        "steps classified rightly": (states["state"] == states["true_state"]).mean(),
    }
    if not GAPS:
        compared = compare(decoded_timeline(dataset, as_sequences(decoded)), spec, ignore, 0)
        contrasts = compared.tables["contrasts"]
        facts["absent effects found"] = (contrasts["lower"] * contrasts["upper"] > 0).mean()
    return covered(pd.concat([parameters, budget])), facts


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with ProcessPoolExecutor(initializer=threadpool_limits, initargs=[1]) as pool:
        report_coverage(list(pool.map(run_study, range(count))))
