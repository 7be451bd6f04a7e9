"""Small random models with their data, and the plain likelihood of every path through them."""

import itertools
from dataclasses import replace

import numpy as np
import pandas as pd
import scipy.optimize
import scipy.special
import scipy.stats

from analysis.hmm.chain.switching import Switching
from analysis.hmm.families.priors import MovementPriors
from analysis.hmm.regression import STEPS, StepRegression
from analysis.hmm.setup import Setup
from analysis.models.flight.preset import Flight
from analysis.models.flight.priors import FlightPriors
from analysis.models.movement.measures import Amount, Turn
from analysis.models.movement.preset import Movement
from analysis.regression.formulas import parse_formula
from tracks.gps.steps.rules import StepRules

ERROR_M = 5


def random_steps(rng, segments):
    count = sum(segments)
    columns = {
        "step_m": rng.choice([0, 1, 1, 1], count) * rng.uniform(2, 300, count),
        "turn_rad": rng.uniform(-np.pi, np.pi, count),
        "terrain": rng.normal(size=count),
        "altitude_start_m": rng.normal(500, 40, count),
        "altitude_end_m": rng.normal(500, 40, count),
    }
    steps = pd.DataFrame(columns).mask(rng.random((count, len(columns))) < 0.15)
    return steps.assign(segment=np.repeat(range(len(segments)), segments))


def _driven(setup, rng):
    rows = pd.DataFrame({"wind": rng.normal(size=4), "animal": list("xxyy"), STEPS: 1})
    regression = StepRegression(parse_formula("wind + (1|animal)"), rows)
    switching = replace(setup.switching, regression=regression, design=regression.encode(rows))
    return replace(setup, switching=switching, profiles=rng.integers(4, size=len(setup.steps)))


def flight_case(seed, segments=(4, 1, 3), ages=(), driven=False):
    rng = np.random.default_rng(seed)
    preset = Flight(priors=FlightPriors(altitude_error_m=ERROR_M), has_terrain=True)
    lows, highs = [4, 0.7, 0.05, 0, -50, 20, -1, 0.5], [6, 3, 0.9, 0, 50, 80, 1, 2]
    table = np.vstack([rng.uniform(lows, highs, (5, 8)).T, rng.dirichlet(np.full(5, 3), 6)])
    setup = Setup(preset, StepRules(60), random_steps(rng, segments), Switching(5, ages=ages))
    if driven:
        setup = _driven(setup, rng)
    return setup, np.append(table, rng.normal(0, 0.6, setup.switching.extra_count))


def movement_case(seed, segments=(6, 1, 3), ages=(), driven=False):
    rng = np.random.default_rng(seed)
    preset = Movement(
        priors=MovementPriors(),
        states=("a", "b", "c"),
        step=Amount(
            name="step_m",
            family=("gamma", "weibull", "lognormal")[seed % 3],
            centre=4,
            scale=1,
            zero_share=0.2,
        ),
        turn=Turn(family=("von_mises", "wrapped_cauchy")[seed % 2]),
        others=(Amount(name="climb_m", family="normal", centre=3, scale=50, zero_share=0),),
    )
    steps = random_steps(rng, segments)
    setup = Setup(
        preset,
        StepRules(60),
        steps,
        Switching(3, ages=ages),
        hints=rng.normal(size=(3, len(steps))),
    )
    if driven:
        setup = _driven(setup, rng)
    table = np.vstack([rng.normal(0, 0.5, (7, 3)), rng.dirichlet(np.full(3, 3), 4)])
    return setup, np.append(table, rng.normal(0, 0.6, setup.switching.extra_count))


def _flight_densities(steps, table):
    log_scale, shape, rho, _, climb, sd, terrain_mean, terrain_sd = table[:8, :, None]
    lengths = steps["step_m"].to_numpy()
    weibull = scipy.stats.weibull_min(shape, scale=np.exp(log_scale))
    limit = np.fmax(1, steps["step_m"][lengths > 0].min())
    climbs = (steps["altitude_end_m"] - steps["altitude_start_m"]).to_numpy()
    return [
        scipy.stats.norm.pdf(climbs, climb, np.sqrt(sd**2 + 2 * ERROR_M**2)),
        scipy.stats.wrapcauchy.pdf(steps["turn_rad"].to_numpy() % (2 * np.pi), rho),
        np.where(lengths == 0, weibull.cdf(limit), weibull.pdf(np.maximum(lengths, 1e-9))),
        scipy.stats.norm.pdf(steps["terrain"].to_numpy(), terrain_mean, terrain_sd),
    ]


def step_distribution(family, mean, sd):
    if family == "gamma":
        return scipy.stats.gamma((mean / sd) ** 2, scale=sd**2 / mean)
    if family == "lognormal":
        return scipy.stats.lognorm(
            np.sqrt(np.log1p((sd / mean) ** 2)), scale=mean**2 / np.hypot(mean, sd)
        )
    shape = scipy.optimize.newton(
        lambda k: scipy.stats.weibull_min.std(k) / scipy.stats.weibull_min.mean(k) - sd / mean,
        mean / sd,
        tol=1e-12,
    )
    return scipy.stats.weibull_min(shape, scale=mean / scipy.special.gamma(1 + 1 / shape))


def _movement_densities(preset, steps, table):
    """From the parameters as they are reported."""
    mean, sd, zero, angle, pull, climb, climb_sd = preset.report(table, table).reshape(7, -1, 1)
    lengths, turns, climbs = (each.to_numpy() for each in preset.measurements(steps).values())
    positive = step_distribution(preset.step.family, mean, sd).pdf(np.maximum(lengths, 1e-9))
    circular = scipy.stats.vonmises if preset.turn.family == "von_mises" else scipy.stats.wrapcauchy
    return [
        np.where(lengths == 0, zero, (1 - zero) * positive),
        circular.pdf((turns - angle) % (2 * np.pi), pull),
        scipy.stats.norm.pdf(climbs, climb, climb_sd),
    ]


def plain_densities(setup, parameters):
    table = setup.switching.table(parameters)
    if isinstance(setup.preset, Flight):
        return np.nanprod(_flight_densities(setup.steps, table), axis=0)
    return np.nanprod(_movement_densities(setup.preset, setup.steps, table), axis=0) * np.exp(
        setup.hints
    )


def _stay_law(mean_extra, size, ages):
    """By age: the odds of leaving, and the share of time. A geometric tail keeps the mean."""
    reached = scipy.stats.nbinom.sf(np.arange(ages) - 1, size, size / (size + mean_extra))
    time = np.append(reached[:-1], 1 + mean_extra - reached[:-1].sum())
    leaving = np.append(-np.diff(reached), reached[-1] ** 2 / time[-1]) / reached
    return leaving / (1 - leaving), time / time.sum()


def path_chances(setup, parameters, rows):
    """Every path through one segment's steps, and its probability before any data."""
    switching = setup.switching
    transition, initial = switching.transition(parameters), switching.table(parameters)[-1]
    log_sizes, effects, _ = switching.extras(parameters)
    stay = transition.diagonal()
    laws = [(np.array([1 / it - 1]), np.ones(1)) for it in stay]
    if switching.ages:
        laws = list(map(_stay_law, stay / (1 - stay), np.exp(log_sizes), switching.ages))
    factors = np.ones((len(rows), *transition.shape))
    factors[:, switching.switches] = np.exp(
        switching.design.toarray()[setup.streams.profiles[rows]] @ effects
    )
    ways = factors * transition * switching.switches / (1 - stay)[:, None]

    def chance(path, age):
        total = initial[path[0]] * laws[path[0]][1][age]
        for at, (before, after) in enumerate(itertools.pairwise(path), start=1):
            odds = ways[at, before] * laws[before][0][min(age, len(laws[before][0]) - 1)]
            total *= (1 if after == before else odds[after]) / (1 + odds.sum())
            age = age + 1 if after == before else 0
        return total

    paths = np.array(list(itertools.product(range(switching.states), repeat=len(rows))))
    by_age = [[chance(path, age) for age in range(len(laws[path[0]][1]))] for path in paths]
    return paths, np.array(list(map(sum, by_age))), np.array(list(map(max, by_age)))
