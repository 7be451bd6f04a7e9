"""Running four chains until they have converged, or the time is up."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd

from analysis.core.cores import count_threads
from analysis.core.progress import SAMPLING_SPAN, Progress, Report
from analysis.inference.chains import Chain, Target
from analysis.inference.diagnostics import diagnose, draws_to_converge
from analysis.inference.frames import Frame, learn_frame
from analysis.inference.posterior import Posterior, label_names
from analysis.inference.quarter_turns import FIRST_STEP_RAD, QuarterTurns

CHAINS = 4
# The coordinates are learned anew after each window of the warm-up but the last.
_WINDOWS, _NO_U_TURN_WARMUP = (20, 30, 40, 20), 150
# Of all chains' positions in a window, no more are kept to learn from.
_MOST_VALUES = 12_000_000
FIRST_DRAWS, MAX_DRAWS = 400, 12_000
# A run that has not yet been out in a long tail looks converged, and would stop too soon.
_FIRST_DRAWS_FOR_LONG_TAILS = 2000
# The target rate of acceptance, and whether NUTS does the work. Sampling starts again at the next
# if draws diverge, or if each is worth less than so many independent ones.
_TRIES = ((0.8, False), (0.95, False), (0.95, True), (0.99, True))
_ALTERNATING_TRIES = ((0.8, False), (0.95, False), (0.99, False))
_LEAST_WORTH = 0.02
# The share of long trajectories rises with the frame's strain.
_STRAINS, _LONG_SHARES = (1.25, 1.7), (0, 0.45)
_BATCH, _FEWEST_DRAWS, _FORECAST_EVERY = 10, 20, 50
# Below this cost of a gradient, threads spend longer passing the GIL than they gain.
_THREADS_FROM_S = 400e-6


class _Run:
    """The chains in step with one another, and the clock."""

    def __init__(
        self,
        chains: list[Chain],
        pool: ThreadPoolExecutor,
        first_draws: int,
        limit_s: float,
        report: Report,
    ) -> None:
        self.chains, self.first_draws, self._pool, self._report = chains, first_draws, pool, report
        self._limit_s, self._began = limit_s, time.monotonic()
        self._frame, self._step_rad = Frame.identity(chains[0].target.size), FIRST_STEP_RAD
        self._iterations, self._expected_draws = 0, first_draws
        self._iteration_s: list[float] = []

    def share_of_time_used(self) -> float:
        return (time.monotonic() - self._began) / self._limit_s

    def warm_up(self, target_accept: float, alternates: bool) -> None:
        for at, length in enumerate(_WINDOWS):
            long_share = float(np.interp(self._frame.strain, _STRAINS, _LONG_SHARES))
            samplers = {}
            for chain in self.chains:
                samplers[chain] = QuarterTurns(
                    self._frame.of(chain.target.log_density),
                    target_accept,
                    chain.rng,
                    step_rad=self._step_rad,
                    long_share=long_share,
                    alternates=alternates,
                )
                chain.restart(self._frame, samplers[chain])
            if self.share_of_time_used() > 0.75:
                return
            self._expected_draws = max(FIRST_DRAWS * (2 if long_share else 1), self.first_draws)
            later = sum(_WINDOWS[at + 1 :])
            positions, gradients = self._explore(samplers, length, later)
            self._step_rad = float(np.exp(np.log([it.step_rad for it in samplers.values()]).mean()))
            if later:
                self._frame = learn_frame(positions, self._frame.gradient_by_position(gradients))
        for sampler in samplers.values():
            sampler.step_rad = self._step_rad

    def _explore(
        self, samplers: dict[Chain, QuarterTurns], length: int, later: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """Positions that the chains visit, and the gradients there by the frame's coordinates."""
        size = self.chains[0].target.size
        kept = int(np.clip(_MOST_VALUES // (size * CHAINS), 5, length * 3 // 4))
        visits = np.empty((2, len(self.chains), kept, size), np.float32)
        steps_left = dict.fromkeys(self.chains, length)

        def step(chain: Chain) -> None:
            chain.warm_up()
            steps_left[chain] -= 1
            if steps_left[chain] < kept:
                own = visits[:, self.chains.index(chain), steps_left[chain]]
                own[0], own[1] = chain.position, samplers[chain].gradient

        for done in range(0, length, _BATCH):
            self._advance(step, "Warming up", length - done + later + self._expected_draws)
        return visits[0].reshape(-1, size), visits[1].reshape(-1, size)

    def warm_up_no_u_turn(self, target_accept: float) -> None:
        from analysis.inference.backend import NoUTurn  # PyMC takes seconds to import.

        for chain in self.chains:
            log_density = self._frame.of(chain.target.log_density)
            chain.restart(
                self._frame, NoUTurn(log_density, chain.target.size, target_accept, chain.rng)
            )
        for done in range(0, _NO_U_TURN_WARMUP, _BATCH):
            self._advance(Chain.warm_up, "Warming up", _NO_U_TURN_WARMUP - done + self.first_draws)
            if self.share_of_time_used() > 0.75:
                break

    def draw(self, total: int) -> None:
        stage = "Sampling" if total == self.first_draws else "Sampling on, to converge"
        while (done := len(self.chains[0].draws)) < total:
            if done >= _FEWEST_DRAWS and self.share_of_time_used() >= 1:
                break
            if done % _FORECAST_EVERY == 0 and 0 < done <= 2 * FIRST_DRAWS:
                needed = draws_to_converge(np.array([chain.draws for chain in self.chains]))
                self._expected_draws = min(needed, MAX_DRAWS)
            # A run that has outlasted its forecast tends to go on for a good while.
            least = total if total == self.first_draws else round(1.2 * total)
            self._advance(Chain.draw, stage, max(self._expected_draws, least) - done)

    def _advance(self, step: Callable[[Chain], None], stage: str, planned: int) -> None:
        def batch(chain: Chain) -> None:
            for _ in range(_BATCH):
                step(chain)

        began = time.monotonic()
        list(self._pool.map(batch, self.chains))
        self._iteration_s.append((time.monotonic() - began) / _BATCH)
        self._iterations += _BATCH
        remaining = max(planned - _BATCH, 0)
        share = self._iterations / (self._iterations + remaining)
        left_s = min(
            remaining * float(np.median(self._iteration_s[-7:])),
            max(1 - self.share_of_time_used(), 0) * self._limit_s,
        )
        self._report(Progress(stage, float(np.interp(share, (0, 1), SAMPLING_SPAN)), left_s))


def sample(
    targets: Sequence[Target],
    labels: pd.DataFrame,
    rng: np.random.Generator,
    limit_s: float,
    report: Report,
    *,
    alternates: bool = False,
    has_long_tails: bool = False,
) -> Posterior:
    """Sample a chain for each target.

    `labels` has a row for each entry of what `gibbs_step` returns: `parameter`, `level`, and
    whether it is `free`, as opposed to fixed by the model. Where the sampler `alternates` with
    other unknowns that hold the parameters back, NUTS would mix no faster, and is not tried.
    A posterior that `has_long_tails` gets smaller steps and more draws from the start.
    """
    chains = [
        Chain(*pair, alternates) for pair in zip(targets, rng.spawn(len(targets)), strict=True)
    ]
    tries = _ALTERNATING_TRIES if alternates else _TRIES
    first_draws = _FIRST_DRAWS_FOR_LONG_TAILS if has_long_tails else FIRST_DRAWS
    with ThreadPoolExecutor(_threads_for(chains[0])) as pool:
        run = _Run(chains, pool, first_draws, limit_s, report)
        for target_accept, no_u_turn in tries[1:] if has_long_tails else tries:
            if no_u_turn:
                run.warm_up_no_u_turn(target_accept)
            else:
                run.warm_up(target_accept, alternates)
            posterior, may_restart = _draw_until_converged(run, labels, no_u_turn or alternates)
            if not may_restart:
                break
    return posterior


def _draw_until_converged(
    run: _Run, labels: pd.DataFrame, may_be_slow: bool
) -> tuple[Posterior, bool]:
    """And whether to start again, with more careful steps."""
    total, lagging = run.first_draws, None
    while True:
        run.draw(total)
        is_last = run.share_of_time_used() >= 1 or total == MAX_DRAWS
        total = min(round(total * 6 // 5, -1), MAX_DRAWS)
        # Judging all takes long, and is of no use while those that lagged still do.
        if lagging is not None and not is_last:
            some = _collect(run.chains, labels.assign(free=lagging)).diagnosis
            if some.reasons() and not some.diverged:
                continue
        posterior = _collect(run.chains, labels)
        diagnosis = posterior.diagnosis
        if not diagnosis.reasons():
            return posterior, False
        is_slow = diagnosis.table["ess"].min() < _LEAST_WORTH * diagnosis.draws
        if (diagnosis.diverged or (is_slow and not may_be_slow)) and run.share_of_time_used() < 0.4:
            return posterior, True
        if is_last:
            return posterior, False
        names = diagnosis.lagging()
        lagging = np.isin(label_names(labels), names) if names else None


def _threads_for(chain: Chain) -> int:
    costs = []
    for _ in range(5):
        began = time.perf_counter()
        chain.target.log_density(chain.position)
        costs.append(time.perf_counter() - began)
    return count_threads() if min(costs) > _THREADS_FROM_S else 1


def _collect(chains: list[Chain], labels: pd.DataFrame) -> Posterior:
    draws = np.array([chain.draws for chain in chains])
    tables = [pd.DataFrame(chain.statistics) for chain in chains]
    statistics = {name: np.array([table[name] for table in tables]) for name in tables[0]}
    free = labels["free"].to_numpy()
    divergences = int(statistics["diverging"].sum())
    diagnosis = diagnose(draws[..., free], label_names(labels[free]), divergences)
    return Posterior(labels, draws, statistics, diagnosis)
