"""Drawing states, and any true values, given parameters; and what the draws say about each step."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.core.arrays import Floats, Integers
from analysis.hmm.chain import recursions, varying
from analysis.hmm.chain.varying import Varying
from analysis.hmm.emissions import Densities, open_block
from analysis.hmm.latent import DrawTrue, Latent
from analysis.hmm.likelihood import Likelihood
from analysis.hmm.setup import Setup
from analysis.hmm.streams import LATENT, Fields, Streams, placements_of
from analysis.inference.kernels import kernel
from analysis.inference.thinning import Thinned

# States and true values hold each other in place, and drawing them costs less than the parameters.
_SWEEPS = 2
_KEPT_PARAMETERS = 250
# Of a chain's paths. The longer they are, the less a sum over them varies.
_KEPT_STATES, _FEWEST_PATHS, _MOST_PATHS = 3_000_000, 15, 60
# True values take room, and the more points there are, the less a sum over them varies.
_KEPT_TRUE_VALUES, _FEWEST_TRUE_DRAWS, _MOST_TRUE_DRAWS = 4_000_000, 32, 160
_BURN_IN = 20


class Draw(NamedTuple):
    parameters: Floats
    path: Integers


class TrueDraw(NamedTuple):
    """States, with a true value for each of the latent measure's points."""

    path: Integers
    true_values: np.typing.NDArray[np.float32]


@dataclass(frozen=True)
class Decoded:
    """
    Attributes
    ----------
    probabilities
        Of each state at each step, with shape (steps, states).
    true_values
        The posterior mean of any latent measure at each step's two ends, with shape (steps, 2).
    draws, paths
        A few hundred joint draws, and their states as one array of shape (draws, steps).
    parameters
        More draws of the parameters alone, one in each row.
    mean, viterbi
        The posterior mean of the parameters, and the likeliest path given it and the true values.
    versions
        Where it pools several versions of the measurements, the decoding of each.
    true_draws
        Of any latent measure.
    """

    setup: Setup
    probabilities: Floats
    true_values: Floats | None
    draws: list[Draw]
    paths: Integers
    parameters: Floats
    mean: Floats
    viterbi: Integers
    versions: tuple["Decoded", ...] = ()
    true_draws: Sequence[TrueDraw] = ()

    @property
    def as_measured(self) -> "Decoded":
        """One whose states go with its measurements, as a check needs."""
        return self.versions[0] if self.versions else self

    @property
    def states(self) -> tuple[str, ...]:
        return self.setup.preset.states


class Decoder:
    """Its `likelihood` is given the true values as they were last drawn.

    It is one of so many `chains`, each `expected` to offer so many draws.
    """

    def __init__(
        self, setup: Setup, parameters: Floats, chains: int = 1, expected: int = 0
    ) -> None:
        self.setup, self.likelihood, self._expected = setup, Likelihood(setup), expected
        most = _MOST_PATHS if chains == 1 else _KEPT_STATES // len(setup.steps)
        self._paths_kept = int(np.clip(most, _FEWEST_PATHS, _MOST_PATHS))
        count = np.clip(_KEPT_TRUE_VALUES / len(setup.steps), _FEWEST_TRUE_DRAWS, _MOST_TRUE_DRAWS)
        self._true_draws_kept = int(count / chains)
        self._measured, self._variances = np.empty(0), np.empty(0)
        self._latent_rows = (0, 0)
        draw_true: DrawTrue = _draw_nothing
        if setup.latent:
            self._start_latent(setup.latent, parameters)
            draw_true = setup.latent.draw
        self._sweep = _sweeper(self.likelihood.densities, draw_true)
        self.forget()

    def _start_latent(self, latent: Latent, parameters: Floats) -> None:
        """The first true changes are the smoothed ones along the likeliest path."""
        setup = self.setup
        [term] = [each for each in placements_of(setup.streams) if each.stage == LATENT]
        self._latent_rows = term.table_start, term.table_stop
        table = setup.preset.link(setup.switching.table(parameters))[0]
        path, self._measured = self.likelihood.likeliest_path(parameters), latent.measured
        self._variances = latent.variances_along(path, table, setup.streams.bounds)
        changes, (unused, no_noise) = np.empty(len(setup.steps)), np.zeros((2, len(self._measured)))
        latent.draw(
            unused,
            changes,
            self._measured,
            self._variances,
            no_noise,
            path,
            table[term.table_start : term.table_stop],
            setup.streams.bounds,
        )
        self.likelihood.set_true_changes(changes)

    def forget(self) -> None:
        self.draws: Thinned[Draw] = Thinned(self._paths_kept, self._expected)
        self.true_draws: Thinned[TrueDraw] = Thinned(self._true_draws_kept)
        self.parameters: Thinned[Floats] = Thinned(_KEPT_PARAMETERS)
        self.probability_sum = np.zeros((self.setup.switching.states, len(self.setup.steps)))
        self.true_sum = np.zeros_like(self._measured)

    def draw(self, parameters: Floats, rng: np.random.Generator, keep: bool) -> None:
        likelihood, sweeps = self.likelihood, _SWEEPS if self.setup.latent else 1
        if keep:
            self.parameters.offer(parameters)
            if self.draws.wants_next:
                likelihood(parameters, self.probability_sum)
        if not self.setup.latent and not (keep and self.draws.wants_next):
            if keep:
                self.draws.seen += 1
            return
        path, true_values = self._sweep(
            *likelihood.for_kernels(parameters),
            likelihood.fields,
            likelihood.scratch,
            self._latent_rows,
            self._measured,
            self._variances,
            rng.random((sweeps, len(self.setup.steps))),
            rng.standard_normal((sweeps, len(self._measured))),
        )
        if keep:
            self.true_sum += true_values
            self.draws.offer(Draw(parameters, path))
            if self.setup.latent:
                self.true_draws.offer(TrueDraw(path, true_values.astype(np.float32)))


def gather(decoders: Sequence[Decoder]) -> Decoded:
    """Pool the chains."""
    setup, draws = decoders[0].setup, [draw for each in decoders for draw in each.draws.kept]
    weights = np.sum([each.probability_sum for each in decoders], axis=0)
    mean, likelihood = np.mean([draw.parameters for draw in draws], axis=0), Likelihood(setup)
    true_values = None
    if setup.latent:
        points = np.mean([each.true_sum / each.draws.seen for each in decoders], axis=0)
        true_values = points[setup.latent.ends]
        likelihood.set_true_changes(true_values[:, 1] - true_values[:, 0])
    paths = np.array([draw.path for draw in draws])
    probabilities = (weights / weights.sum(axis=0)).T
    parameters = np.array([draw for each in decoders for draw in each.parameters.kept])
    viterbi = likelihood.likeliest_path(mean)
    true_draws = [draw for each in decoders for draw in each.true_draws.kept]
    return Decoded(
        setup, probabilities, true_values, draws, paths, parameters, mean, viterbi, (), true_draws
    )


def decode(setup: Setup, draws: Floats, rng: np.random.Generator) -> Decoded:
    """With draws of the parameters that were made elsewhere, one in each row."""
    decoder = Decoder(setup, draws.mean(axis=0))
    for at, parameters in enumerate([*draws[:_BURN_IN], *draws]):
        decoder.draw(parameters, rng, keep=at >= min(_BURN_IN, len(draws)))
    return gather([decoder])


def pool(versions: Sequence[Decoded]) -> Decoded:
    """Each counts the same. A step's `viterbi` is the state that most of theirs give it."""
    count = min(len(it.draws) for it in versions)
    draws = [
        it.draws[at]
        for it in versions
        for at in np.linspace(0, len(it.draws) - 1, count).astype(int)
    ]
    parameters = np.array([draw.parameters for draw in draws])
    states = np.arange(len(versions[0].states))
    votes = sum(it.viterbi[:, None] == states for it in versions)
    return Decoded(
        setup=versions[0].setup,
        probabilities=np.mean([it.probabilities for it in versions], axis=0),
        true_values=None,
        draws=draws,
        paths=np.array([draw.path for draw in draws]),
        parameters=parameters,
        mean=parameters.mean(axis=0),
        viterbi=np.argmax(votes, axis=1).astype(versions[0].viterbi.dtype),
        versions=tuple(versions),
    )


@kernel
def _draw_nothing(*arrays: Floats | Integers) -> None:
    """For a model with no latent measure."""


@functools.cache
def _sweeper(densities: Densities, draw_true: DrawTrue) -> Callable[..., tuple[Integers, Floats]]:
    start_densities, finish_densities, _ = densities

    @kernel
    def sweep(
        table: Floats,
        initial: tuple[float, ...],
        chain: Varying | None,
        fields: Fields,
        scratch: Floats,
        latent_rows: tuple[int, int],
        measured: Floats,
        variances: Floats,
        uniforms: Floats,
        normals: Floats,
    ) -> tuple[Integers, Floats]:
        """Gibbs sweeps: states by forward filtering and backward sampling, then any true values.

        `uniforms` has shape (sweeps, steps), and `normals` (sweeps, points). Updates the streams'
        latent changes, and returns the last path and true values.
        """
        streams, states = Streams(*fields), table.shape[1]
        path, true_values = np.empty(len(streams.profiles), np.int8), np.empty(len(measured))
        for number in range(len(streams.blocks) - 1):
            block = open_block(streams, number, scratch, states)
            first, bounds, emission, filtered, _, scales, _ = block
            own = slice(first, first + bounds[-1])
            start_densities(block, table, streams)
            cells, started = emission.ravel(), emission.ravel().copy()
            for at in range(len(uniforms)):
                for cell in range(len(started)):
                    cells[cell] = started[cell]
                finish_densities(block, table, streams)
                if chain is None:
                    transition = table[-1 - states : -1]
                    recursions.forward(filtered, scales, emission, transition, initial, bounds)
                    recursions.draw_states(
                        path[own], filtered, transition, bounds, uniforms[at, own]
                    )
                else:
                    changing = (chain, streams.profiles[own], bounds)
                    joint = varying.forward(filtered, scales, emission, *changing)[1]
                    varying.trace_back(path[own], joint, *changing, uniforms[at, own])
                if len(measured):
                    points = slice(
                        own.start + streams.blocks[number], own.stop + streams.blocks[number + 1]
                    )
                    draw_true(
                        true_values[points],
                        streams.latent[0, own],
                        measured[points],
                        variances[points],
                        normals[at, points],
                        path[own],
                        table[latent_rows[0] : latent_rows[1]],
                        bounds,
                    )
                    for step in range(own.start, own.stop):
                        streams.latent[0, step] += streams.latent[1, step]
        return path, true_values

    return sweep
