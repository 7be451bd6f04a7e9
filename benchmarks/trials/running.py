"""Fitting studies as a user would, and keeping each one's score in a file of its own."""

import json
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any, NamedTuple

import analysis
import tracks
from benchmarks.trials.catalogue import TRIALS
from benchmarks.trials.scoring import score
from benchmarks.trials.studies import Study

STRENGTHS = {"null": 0, "effect": 1}


class Draw(NamedTuple):
    trial: str
    form: str
    seed: int

    def path(self, folder: Path) -> Path:
        return folder / f"{self.trial}-{self.form}-{self.seed}.json"


def draws(trials: Iterable[str], studies: int) -> list[Draw]:
    """Trials and forms take turns, so that a run is even wherever it stops."""
    return [
        Draw(trial, form, seed) for seed in range(studies) for trial in trials for form in STRENGTHS
    ]


def fit(study: Study) -> analysis.Result:
    """Nothing is named but the treatment."""
    model, named = study.trial.model, [study.trial.design.treatment]
    spec = {"model": model, "switching_by" if model == "movement" else "treatment": named}
    with tempfile.TemporaryDirectory() as folder:
        study.table().to_csv(path := Path(folder) / "study.csv", index=False)
        return analysis.fit(tracks.read(path), analysis.parse_spec(spec))


def _try(draw: Draw, folder: Path) -> None:
    study = Study(TRIALS[draw.trial], STRENGTHS[draw.form], draw.seed)
    try:
        result = fit(study)
    except Exception as error:  # It counts against the product, and the other studies go on.
        outcome = {"failure": repr(error)}
    else:
        outcome = score(study, result.summary, result.tables)
    draft = draw.path(folder).with_suffix(".part")
    draft.write_text(json.dumps(outcome))
    draft.replace(draw.path(folder))


def run(wanted: Sequence[Draw], folder: Path, jobs: int) -> None:
    """Fits those that have no score in the folder yet."""
    os.environ["ETHOSTATE_CORES"] = "1"
    left = [draw for draw in wanted if not draw.path(folder).exists()]
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    try:
        futures = [pool.submit(_try, draw, folder) for draw in left]
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            print(f"\r{done} of {len(left)} studies", end="", file=sys.stderr, flush=True)
    finally:
        print(file=sys.stderr)
        pool.shutdown(cancel_futures=True)


def kept(wanted: Sequence[Draw], folder: Path) -> dict[Draw, dict[str, Any]]:
    paths = {draw: draw.path(folder) for draw in wanted}
    return {draw: json.loads(path.read_text()) for draw, path in paths.items() if path.exists()}
