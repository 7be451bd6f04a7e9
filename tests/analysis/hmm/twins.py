"""The flight and movement models in plain PyMC, on their natural scales, likelihood included.

Each twin comes with a function that reads its variables' values from the engine's parameters.
"""

import numpy as np
import pymc as pm
import pytensor.tensor as pt


def _known(values, log_density):
    """With shape (steps, states), and zero where a value is missing."""
    values = np.asarray(values, float)[:, None]
    return pt.where(np.isnan(values), 0, log_density(np.nan_to_num(values, nan=1)))


def _wrapped_cauchy(angles, mean, rho):
    return pt.log((1 - rho**2) / (2 * np.pi * (1 + rho**2 - 2 * rho * pt.cos(angles - mean))))


def _observe(setup, log_densities):
    """The chain's priors, and the forward algorithm on the log scale."""
    switching, priors = setup.switching, setup.preset.priors
    count, design = switching.states, switching.design.toarray()
    transition = pm.Dirichlet("transition", np.ones((count, count)))
    initial = pm.Dirichlet("initial", np.ones(count))
    logits = pt.log(transition) + np.zeros((len(design), 1, 1))
    if switching.regression:
        switches = count * (count - 1)
        slope = pm.Normal("slope", 0, priors.switch_effect_sd, shape=(1, switches))
        sd = pm.HalfNormal("sd", priors.switch_sd_scale, shape=switches)
        own = pm.Normal("own", 0, sd, shape=(design.shape[1] - 1, switches))
        cells = np.eye(count**2)[switching.switches.ravel()]
        logits += (design @ pt.concatenate([slope, own]) @ cells).reshape((-1, count, count))
    log_moves = logits - pt.logsumexp(logits, axis=2, keepdims=True)
    total = 0
    for first, *rest in setup.steps.groupby("segment").indices.values():
        forward = pt.log(initial) + log_densities[first]
        for step in rest:
            moved = forward[:, None] + log_moves[setup.streams.profiles[step]]
            forward = pt.logsumexp(moved, axis=0) + log_densities[step]
        total += pt.logsumexp(forward)
    pm.Potential("likelihood", total)


def _chain_values(switching, parameters):
    table = switching.table(parameters)
    values = {"transition": switching.transition(parameters), "initial": table[-1]}
    if switching.regression:
        _, effects, sds = switching.extras(parameters)
        values |= {"slope": effects[:1], "sd": sds[0], "own": effects[1:]}
    return values


def flight_twin(setup, true_climbs):
    priors, steps = setup.preset.priors, setup.steps
    least, most = np.log(priors.flight_scale_m)
    with pm.Model() as model:
        means = [priors.directed_climb_m, priors.convoluted_climb_m]
        up = pm.TruncatedNormal("up", means, priors.climb_prior_sd_m, lower=priors.min_climb_m)
        climb_sd = pm.Uniform("climb_sd", *priors.climb_sd_m, shape=3)
        directed, perched = pm.Uniform("directed", 0.5, 1), pm.Uniform("perched", 0, 0.5)
        convoluted = pm.Uniform("convoluted", 0, directed)
        fast = pm.Uniform("fast", least, most)
        slow = pm.Uniform("slow", least, fast, shape=2)
        lowest, highest = np.log(priors.perched_scale_m)
        still = pm.Uniform("still", lowest, pt.minimum(highest, slow[0]))
        shapes = [priors.flight_shape] * 2 + [priors.perched_shape, priors.flight_shape]
        log_shape = pm.Uniform("log_shape", *np.log(shapes).T)
        usual = pm.Normal("usual", priors.terrain_mean, priors.terrain_prior_sd, shape=2)
        ridge = pm.TruncatedNormal(
            "ridge", priors.ridge_terrain_mean, priors.terrain_prior_sd, lower=usual[0]
        )
        terrain_sd = pm.Uniform("terrain_sd", *priors.terrain_sd, shape=3)

        climb = pm.Normal.dist(
            pt.stack([up[0], -up[0], up[1], 0.0, 0.0]),
            pt.stack([*climb_sd[[0, 0, 1]], priors.perched_climb_sd_m, climb_sd[2]]),
        )
        length = pm.Weibull.dist(
            pt.exp(log_shape[[0, 0, 1, 2, 3]]),
            pt.exp(pt.stack([fast, fast, slow[0], still, slow[1]])),
        )
        terrain = pm.Normal.dist(
            pt.stack([*usual[[0, 0, 0, 1]], ridge]), terrain_sd[[0, 0, 0, 1, 2]]
        )
        rho = pt.stack([directed, directed, convoluted, perched, directed])
        limit = steps["step_m"][steps["step_m"] > 0].min()

        def censored(x):
            return pt.where(x == 0, pm.logcdf(length, limit), pm.logp(length, np.maximum(x, limit)))

        _observe(
            setup,
            _known(true_climbs, lambda x: pm.logp(climb, x))
            + _known(steps["step_m"], censored)
            + _known(steps["turn_rad"], lambda x: _wrapped_cauchy(x, 0, rho))
            + _known(steps["terrain"], lambda x: pm.logp(terrain, x)),
        )

    def values(parameters):
        scale, shape, rho, _, climb, sd, terrain, terrain_sd = setup.switching.table(parameters)[:8]
        return _chain_values(setup.switching, parameters) | {
            "up": climb[[0, 2]],
            "climb_sd": sd[[0, 2, 4]],
            "directed": rho[0],
            "perched": rho[3],
            "convoluted": rho[2],
            "fast": scale[0],
            "slow": scale[[2, 4]],
            "still": scale[3],
            "log_shape": np.log(shape[1:]),
            "usual": terrain[[0, 3]],
            "ridge": terrain[4],
            "terrain_sd": terrain_sd[[0, 3, 4]],
        }

    return model, values


def movement_twin(setup):
    """Of steps with zeros, turns and normal climbs. The order of the states is only a constant."""
    preset, steps, count = setup.preset, setup.steps, setup.switching.states
    priors, step, [climb] = preset.priors, preset.step, preset.others
    zero_odds = np.log(step.zero_share / (1 - step.zero_share))
    rows = {
        "speed": (0, priors.mean_sd * max(step.scale, 1)),
        "log_spread": (-0.3, priors.log_spread_sd),
        "zero": (zero_odds, priors.zero_sd),
        "x": (0, priors.turn_sd),
        "y": (0, priors.turn_sd),
        "climb": (0, priors.mean_sd),
        "climb_log_spread": (-0.3, priors.log_spread_sd),
    }
    with pm.Model() as model:
        speed, log_spread, zero, x, y, rise, rise_spread = (
            pm.Normal(name, *prior, shape=count) for name, prior in rows.items()
        )
        mean, spread = pt.exp(step.centre + speed), 0.02 + pt.exp(log_spread)
        length = {
            "gamma": pm.Gamma.dist(mu=mean, sigma=mean * spread),
            "weibull": pm.Weibull.dist(1 / spread, mean / pt.gamma(1 + spread)),
            "lognormal": pm.LogNormal.dist(pt.log(mean) - spread**2 / 2, spread),
        }[step.family]
        angle, pull = pt.arctan2(y, x), pt.sqrt((x**2 + y**2) * (1 + x**2 + y**2))
        climbs = pm.Normal.dist(
            climb.centre + climb.scale * rise, climb.scale * (0.02 + pt.exp(rise_spread))
        )

        def with_zeros(lengths):
            positive = pt.log(pt.sigmoid(-zero)) + pm.logp(length, np.maximum(lengths, 1))
            return pt.where(lengths == 0, pt.log(pt.sigmoid(zero)), positive)

        def turning(turns):
            if preset.turn.family == "von_mises":
                return pm.logp(pm.VonMises.dist(angle, pull), turns)
            return _wrapped_cauchy(turns, angle, (pt.sqrt(1 + pull**2) - 1) / pull)

        measured = steps["altitude_end_m"] - steps["altitude_start_m"]
        _observe(
            setup,
            _known(steps["step_m"], with_zeros)
            + _known(steps["turn_rad"], turning)
            + _known(measured, lambda x: pm.logp(climbs, x))
            + setup.hints.T,
        )

    def values(parameters):
        own = dict(zip(rows, setup.switching.table(parameters), strict=False))
        return own | _chain_values(setup.switching, parameters)

    return model, values
