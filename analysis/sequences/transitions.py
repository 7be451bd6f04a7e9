"""The chance of each switch in a step, for the population and for each animal.

Both come from the switches in the drawn sequences of states, so they need no random effects in the
sampler, hold over whatever covariates the animals met, and serve new tracks too.
"""

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats, Integers
from analysis.core.intervals import mean_and_interval, median_and_interval
from analysis.regression.study.design import FEWEST_LEVELS, StudyDesign
from analysis.sequences.population.beta_binomial import draw_means
from analysis.sequences.state_sequences import StateSequences

_SEQUENCES, _DRAWS_OF_EACH = 40, 50
# With fewer steps in a state, an animal has no probabilities of its own for leaving it.
_FEWEST_STEPS = 3
# An animal with fewer steps in a state says too little to weigh as much as the others.
_FULL_WEIGHT_FROM = 20


def transition_tables(
    sequences: StateSequences, design: StudyDesign, sd_scale: float, seed: int
) -> dict[str, pd.DataFrame]:
    """`transitions` and `animal_transitions`.

    The design has a row for each step. `sd_scale` is that of the prior on how much animals differ
    in the log odds of a switch.
    """
    return transitions_among(sequences, enclosures_of(design), sd_scale, seed)


def enclosures_of(design: StudyDesign) -> Integers | None:
    """Each step's colony, where those are the replicates."""
    return design.partitions.codes(design.replicate) if design.enclosures else None


def transitions_among(
    sequences: StateSequences, enclosures: Integers | None, sd_scale: float, seed: int
) -> dict[str, pd.DataFrame]:
    """The `transition_tables`, from all that they need of a design."""
    steps, states, rng = sequences.steps, sequences.states, np.random.default_rng([seed, 4])
    animals, names = pd.factorize(steps["animal"])
    paths = sequences.spread_paths(_SEQUENCES)
    counts = count_switches(paths, animals, steps["segment"].to_numpy(), len(states))
    counts = _in_whole_steps(counts, animals, sequences.seconds / sequences.step_s)
    visits = counts.sum(axis=3).mean(axis=0)
    visited = visits >= _FEWEST_STEPS

    # Each row has a Dirichlet prior that is worth one step.
    own = rng.gamma(np.repeat(counts, _DRAWS_OF_EACH // 2, axis=0) + 1 / len(states))
    own /= own.sum(axis=3, keepdims=True)
    if len(names) < FEWEST_LEVELS:
        weights = (visited | ~visited.any(axis=0))[..., None]
        overall = mean_and_interval(
            (own * weights).sum(axis=1) / weights.sum(axis=0), "probability"
        )
    else:
        if enclosures is not None:
            firsts = np.unique(animals, return_index=True)[1]
            counts = by_enclosure(counts, enclosures[firsts])
        overall = population_transitions(counts, sd_scale, rng)

    pairs = pd.MultiIndex.from_product([states] * 2, names=["from", "to"])
    each = pd.MultiIndex.from_product([names, states, states], names=["animal", "from", "to"])
    by_animal = each.to_frame(index=False).assign(
        **mean_and_interval(own, "probability"), steps=np.repeat(visits.round(), len(states))
    )
    return {
        "transitions": pairs.to_frame(index=False).assign(**overall),
        "animal_transitions": by_animal[np.repeat(visited, len(states))].reset_index(drop=True),
    }


def count_switches(paths: Integers, animals: Integers, segments: Integers, states: int) -> Integers:
    """Pairs of successive steps, with shape (paths, animals, from, to)."""
    joined = np.flatnonzero(segments[1:] == segments[:-1])
    size, offsets = (animals.max() + 1) * states**2, animals[joined] * states
    counts = [
        np.bincount((offsets + path[joined]) * states + path[joined + 1], minlength=size)
        for path in paths
    ]
    return np.array(counts).reshape(len(paths), -1, states, states)


def _in_whole_steps(counts: Integers, animals: Integers, lengths: Floats) -> Integers:
    """An animal whose steps last half as long again has had that many more chances to switch."""
    longer = np.bincount(animals, lengths) / np.bincount(animals) - 1
    counts, each = counts.copy(), np.arange(counts.shape[2])
    stays = counts[..., each, each] + (counts.sum(axis=3) * longer[:, None]).round()
    counts[..., each, each] = np.maximum(stays, 0)
    return counts


def by_enclosure(counts: Integers, enclosures: Integers) -> Integers:
    """Where animals come in colonies, those are the replicates. In each, animals weigh equally."""
    visits, totals = counts.sum(axis=3).mean(axis=0), []
    for enclosure in np.unique(enclosures):
        weights = (enclosures == enclosure)[:, None] / np.maximum(visits, _FULL_WEIGHT_FROM)
        # This scale leaves as many steps in each state as the weighted sum is worth.
        worth, squares = (weights * visits).sum(axis=0), (weights**2 * visits).sum(axis=0)
        weights *= worth / np.where(squares > 0, squares, 1)
        totals.append((counts * weights[..., None]).sum(axis=1))
    return np.stack(totals, axis=1).round().astype(np.int64)


def population_transitions(
    counts: Integers, sd_scale: float, rng: np.random.Generator
) -> dict[str, Floats]:
    """Columns for the mean matrix of animals like those counted.

    Each cell is estimated by itself, so that switches may vary together in any way. The medians of
    a state's switches are then scaled to add up to that of leaving it.
    """
    states, chances = counts.shape[2], counts.sum(axis=3)
    draws = np.empty((len(counts) * _DRAWS_OF_EACH, states, states))

    def means(events: Integers, state: int) -> Floats:
        return draw_means(events, chances[..., state], sd_scale, _DRAWS_OF_EACH, rng)

    for state in range(states):
        leaving = means(chances[..., state] - counts[..., state, state], state)
        others = [other for other in range(states) if other != state]
        switches = leaving[:, None]
        if len(others) > 1:
            switches = np.column_stack([means(counts[..., state, it], state) for it in others])
            switches *= np.median(leaving) / np.median(switches, axis=0).sum()
        draws[:, state, state], draws[:, state, others] = 1 - leaving, np.minimum(switches, 1)
    return median_and_interval(draws, "probability")
