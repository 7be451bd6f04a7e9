"""Means that move, and intervals of several steps, against their formulas in plain SciPy."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import scipy.special
import scipy.stats

from analysis.hmm.chain.switching import Switching
from analysis.hmm.estimation.model import compile_model, draw_start
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.regression import STEPS, StepRegression
from analysis.models.flight.states import COLUMNS
from analysis.models.movement.means import Means, means_column
from analysis.regression.formulas import parse_formula
from tests.analysis.hmm.cases import flight_case, movement_case, step_distribution
from tests.gradients import assert_gradient

ROWS = pd.DataFrame({"wind": [0.3, -1, 2, 0.5], "animal": list("xxyz"), STEPS: 1})
USUAL = np.array([-0.5, 0.2, 1.0])


def with_long_steps(steps, rng):
    """Steps 2 to 4 are one interval, step 7 is a short one, and 9 and 10 are a stay."""
    spans = pd.Series(1.0, steps.index)
    spans[[2, 3, 4, 7, 9, 10]] = 3.1, 3.1, 3.1, 0.4, 2, 2
    lengths = spans.map({3.1: rng.uniform(5, 900), 0.4: rng.uniform(5, 90), 2: 8})
    return steps.assign(
        step_m=steps["step_m"].where(spans == 1),
        span_steps=spans,
        span_m=lengths,
        stayed=spans == 2,
    )


def rich_case(seed):
    """With a lean, a formula for the means of both measures, and long steps."""
    rng, (setup, _) = np.random.default_rng(seed), movement_case(seed, segments=(12, 1, 5))
    means = Means(fitted_to=StepRegression(parse_formula("wind + (1|animal)"), ROWS).to_json())
    rows = ROWS.iloc[rng.integers(4, size=18)].reset_index(drop=True)
    columns = {means_column(it, name): rows[name] for it in ("step_m", "climb_m") for name in rows}
    preset = setup.preset.changed(
        step=setup.preset.step.changed(leans_from=tuple(USUAL), means=means),
        others=(setup.preset.others[0].changed(means=means),),
        growths=(0.3, 0.6, 0.9),
        has_long_steps=True,
    )
    steps = with_long_steps(setup.steps, rng).assign(**columns)
    table = np.vstack([rng.normal(0, 0.5, (preset.row_count, 3)), rng.dirichlet([3] * 3, 4)])
    return replace(setup, preset=preset, steps=steps, hints=None), table, rows


def plain_log_densities(setup, table, rows):
    preset, steps, means = setup.preset, setup.steps, setup.preset.step.means
    mean, sd, zero, lean, angle, pull, climb, climb_sd = preset.report(table, table).reshape(
        -1, 3, 1
    )[:8]
    design = means.regression.encode(rows).toarray() @ means.basis
    offsets, climb_offsets = ((design @ table[it]).T for it in preset.effect_rows.values())
    lengths = steps["step_m"].to_numpy()
    last = np.log(steps["step_m"].where(lengths > 0)).groupby(steps["segment"]).shift()
    gaps = last.to_numpy() - preset.step.centre - USUAL[:, None]
    factors = np.exp(offsets + np.nan_to_num(lean * gaps / (1 + (gaps / 1.5) ** 4)))
    positive = step_distribution(preset.step.family, mean, sd).logpdf(
        np.fmax(lengths, 1e-9) / factors
    )
    circular = scipy.stats.vonmises if preset.turn.family == "von_mises" else scipy.stats.wrapcauchy
    climbs = (steps["altitude_end_m"] - steps["altitude_start_m"]).to_numpy()

    spans, moves = steps["span_steps"].to_numpy(), np.arange(3)[:, None] > 0
    distances, means_m = (
        steps["span_m"].to_numpy(),
        mean * (1 - zero) * np.exp(offsets),
    )
    whole = scipy.stats.fisk.logpdf(
        distances, 1 / 0.4, scale=means_m * spans ** np.c_[preset.growths].T
    )
    return np.nansum(
        [
            np.where(lengths == 0, np.log(zero), np.log((1 - zero) / factors) + positive)
            + 0 * lengths,
            circular.logpdf((steps["turn_rad"].to_numpy() - angle) % (2 * np.pi), pull),
            scipy.stats.norm.logpdf(climbs, climb + 50 * climb_offsets, climb_sd),
            whole / np.fmax(spans.round(), 1),
            -np.log1p((means_m / distances / 2) ** 2) * moves * (spans >= 2),
            -7.0 * moves * steps["stayed"].to_numpy(),
        ],
        axis=0,
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_likelihood_is_that_of_its_formulas_and_has_their_gradient(seed):
    setup, table, rows = rich_case(seed)
    logs, expected = plain_log_densities(setup, table, rows), 0
    for first, *rest in setup.steps.groupby("segment").indices.values():
        forward = np.log(table[-1]) + logs[:, first]
        for step in rest:
            forward = scipy.special.logsumexp(forward[:, None] + np.log(table[-4:-1]), axis=0)
            forward += logs[:, step]
        expected += scipy.special.logsumexp(forward)
    assert Likelihood(setup)(table.ravel())[0] == pytest.approx(expected, rel=1e-8)
    assert_gradient(Likelihood(setup), table.ravel())


def test_random_effects_on_means_have_a_student_t_prior():
    setup, _, _ = rich_case(0)
    model, rng, excesses = compile_model(setup), np.random.default_rng(0), []
    point, rows = draw_start(setup, rng), setup.preset.effect_rows["step_m"]
    for _ in range(3):
        point[3 * rows.start : 3 * rows.stop] = rng.normal(0, 0.4, 9)
        wind, *animals = setup.switching.table(model.parameters(point))[rows]
        prior = scipy.stats.multivariate_t(shape=0.15**2 * np.eye(2), df=1).logpdf(
            np.transpose(animals)
        )
        excesses.append(
            model.log_prior(point)[0] - prior.sum() - scipy.stats.norm.logpdf(wind).sum()
        )
    assert np.ptp(excesses) < 1e-9


def test_a_simulated_series_has_the_shifts_that_its_own_values_give():
    setup, table, _ = rich_case(3)
    rng, steps = np.random.default_rng(0), setup.steps.assign(step_m=50.0)
    draws, path = rng.uniform(20, 200, 18), rng.integers(3, size=18)
    series = setup.preset.shifted(steps)["step_m"].along(table, draws, path)
    measure = setup.preset.shifted(steps.assign(step_m=series))["step_m"]
    shifts = measure.shifts(table)[path, np.arange(18)]
    assert np.ptp(shifts) > 0.1
    np.testing.assert_allclose(measure.unshifted(series, shifts), draws)


def test_flight_with_every_mode_its_signs_and_long_steps_has_the_right_gradient():
    rng, (setup, _) = np.random.default_rng(0), flight_case(0, segments=(12, 6))
    start = pd.Timestamp("2024-05-01", tz="UTC") + pd.to_timedelta(np.arange(18), "min")
    steps = with_long_steps(setup.steps, rng).assign(
        start=start,
        end=start + pd.Timedelta("1min"),
        airborne=rng.choice([0, 0.5, 1, np.nan], 18),
        circling=rng.choice([0, 1, np.nan], 18),
        tame_climb_m=rng.normal(0, 30, 18),
        terrain=0.3 + setup.steps["terrain"] / 10,
    )
    preset = setup.preset.changed(modes=COLUMNS, has_long_steps=True)
    setup = replace(setup, preset=preset, steps=steps, switching=Switching(7))
    assert_gradient(compile_model(setup).log_density(Likelihood(setup)), draw_start(setup, rng))
