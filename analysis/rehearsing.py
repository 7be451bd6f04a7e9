"""Small fits of simulated studies, which fill the cache of compiled code before anyone waits."""

import contextlib
import functools
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

import filelock
import numpy as np
import pandas as pd

import tracks
from analysis.fitting import fit
from analysis.inference.caches import compiled_folder
from analysis.inference.fingerprints import TOOLCHAIN, digest
from analysis.models.movement.simulation import MovementTruth, simulate_walks
from analysis.registry import parse_spec
from analysis.simulation import EXAMPLES

_SAMPLING_LIMIT_S = 0.2


class Rehearsal(NamedTuple):
    simulate: Callable[[], pd.DataFrame]
    spec: Mapping[str, object]
    crs: str | None = None


def _of_example(name: str, **spec: object) -> Rehearsal:
    return Rehearsal(lambda: EXAMPLES[name]().table, spec)


def _of_walks(**spec: object) -> Rehearsal:
    def simulate() -> pd.DataFrame:
        return simulate_walks(MovementTruth(), 4, 400, np.random.default_rng(1))

    return Rehearsal(simulate, {"model": "movement", **spec}, "EPSG:32632")


# The likeliest first fits come first.
REHEARSALS = {
    "movement": _of_walks(),
    "survival": _of_example("hens", model="survival", treatment=["diet"]),
    "flight": _of_example("eagles", model="flight"),
    "budget": _of_example("hens", model="budget", treatment=["diet"]),
    "two-states": _of_walks(states="2"),
    "four-states": _of_walks(states="4"),
    "switching": _of_walks(states="3", own_switching=True, daily_cycle=True),
    "dwell": _of_walks(states="3", dwell=True),
}


def rehearse() -> None:
    """Those that this cache has not seen with this code. Processes may share the work."""
    compiled_folder().mkdir(parents=True, exist_ok=True)
    for name, rehearsal in REHEARSALS.items():
        lock = filelock.FileLock(compiled_folder() / f"{name}.lock", timeout=0)
        with contextlib.suppress(filelock.Timeout), lock:
            if not _marker(name).exists():
                _perform(rehearsal)
                _marker(name).touch()


def _perform(rehearsal: Rehearsal) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rehearsal.simulate().to_csv(path := Path(folder) / "study.csv", index=False)
        dataset = tracks.read(path, options=tracks.ReadOptions(crs=rehearsal.crs))
    fit(dataset, parse_spec({**rehearsal.spec, "sampling_limit_s": _SAMPLING_LIMIT_S}))


def _marker(name: str) -> Path:
    """Named like compiled code, so that it is cleared out with that."""
    return compiled_folder() / f"rehearsed-{name}-{_version()}.nbc"


@functools.cache
def _version() -> str:
    sources = sorted(Path(__file__).parent.rglob("*.py"))
    return digest(TOOLCHAIN, [path.read_bytes() for path in sources])
