"""Fitting studies as a user would, and keeping each one's score in a file of its own."""

import json
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import analysis
import tracks
from benchmarks.trials.birds import Birds, write_ground
from benchmarks.trials.catalogue import TRIALS
from benchmarks.trials.paths import Tracked
from benchmarks.trials.scoring import score
from benchmarks.trials.studies import Study
from benchmarks.trials.track_catalogue import TRACK_TRIALS, TrackTrial
from benchmarks.trials.track_scoring import Read, figures

STRENGTHS = {"null": 0, "effect": 1}
# A trial of tracks has one form.
TRACKS = "tracks"


class Draw(NamedTuple):
    trial: str
    form: str
    seed: int

    def path(self, folder: Path) -> Path:
        return folder / f"{self.trial}-{self.form}-{self.seed}.json"


def draws(trials: Iterable[str], studies: int) -> list[Draw]:
    """Trials and forms take turns, so that a run is even wherever it stops."""
    return [
        Draw(trial, form, seed)
        for seed in range(studies)
        for trial in trials
        for form in ([TRACKS] if trial in TRACK_TRIALS else STRENGTHS)
    ]


def fit(study: Study) -> analysis.Result:
    """Nothing is named but the treatment."""
    model, named = study.trial.model, [study.trial.design.treatment]
    spec = {"model": model, "switching_by" if model == "movement" else "treatment": named}
    return _fit(study.table(), spec)


def fit_tracks(trial: TrackTrial, tracked: Tracked) -> analysis.Result:
    return _fit(tracked.table, trial.spec, with_ground=isinstance(trial.process, Birds))


def _fit(
    table: pd.DataFrame, spec: Mapping[str, object], with_ground: bool = False
) -> analysis.Result:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "study.csv", index=False)
        dem = write_ground(table, Path(folder) / "ground.tif") if with_ground else None
        return analysis.fit(tracks.read(path, dem=dem), analysis.parse_spec(dict(spec)))


def outcome_of(draw: Draw) -> dict[str, Any]:
    """A failure to fit counts against the product, and the other studies go on."""
    if draw.form == TRACKS:
        trial = TRACK_TRIALS[draw.trial]
        tracked = trial.simulate(draw.seed)
        try:
            result = fit_tracks(trial, tracked)
        except Exception as error:
            return {"failure": repr(error)}
        scored = figures(trial.process, tracked, Read(result.summary, result.tables))
        told = {name: result.summary[name] for name in ("seconds", "states", "findings", "notes")}
        return {"figures": scored, **told}
    study = Study(TRIALS[draw.trial], STRENGTHS[draw.form], draw.seed)
    try:
        result = fit(study)
    except Exception as error:
        return {"failure": repr(error)}
    return score(study, result.summary, result.tables)


def _try(draw: Draw, folder: Path) -> None:
    draft = draw.path(folder).with_suffix(".part")
    draft.write_text(json.dumps(outcome_of(draw)))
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
