"""Reads uploads, in a process of its own."""

import contextlib
import importlib
import json
from pathlib import Path
from typing import Any

from analysis.models.observed.overview import explore
from analysis.models.observed.raters import rater_agreement
from behaviour.jobs.child import INPUTS, OUTPUTS, Tell, serve
from tracks import Bouts, Dataset, Fixes, InputError, ReadOptions, save_dataset
from tracks.account import sketch, summarise
from tracks.ethograms.entries.raters import ANOTHER_RATER, EACH
from tracks.importing import read_files
from tracks.questions import Question
from tracks.reading.sources import SourceFile


def read(request: dict[str, Any], tell: Tell) -> None:
    files = [SourceFile(path=INPUTS / key, **facts) for key, facts in request["files"].items()]
    dataset = _read_or_ask(files, request, tell)
    stored = OUTPUTS / "stored"
    save_dataset(dataset, stored)
    sketch(dataset).to_parquet(stored / "sketch.parquet", index=False)
    if isinstance(dataset.main, Fixes | Bouts):
        _save_overview(dataset, files, stored)
    summary = summarise(dataset)
    if isinstance(dataset.main, Fixes):
        from analysis.models.hidden_states.inputs.advice import (
            advise,  # An ethogram need not wait for Numba.
        )

        summary |= advise(dataset)
    (OUTPUTS / "summary.json").write_text(json.dumps(summary))


def _read_or_ask(files: list[SourceFile], request: dict[str, Any], tell: Tell) -> Dataset:
    """The preview comes early, and again once the values have settled the roles."""
    shown: dict[str, Any] = {"options": request["options"]}

    def show(fields: dict[str, object]) -> None:
        shown.update(fields)
        tell(fields)

    try:
        dataset = read_files(files, ReadOptions(**request["options"]), request["remembered"], show)
    except Question as question:
        tell({"question": question.as_json(shown["options"])})
        raise
    preview = shown["preview"]
    roles = {role: name for role, name in dataset.roles.items() if name in preview["columns"]}
    tell({"preview": preview | {"kind": dataset.kind, "roles": roles}})
    return dataset


def _save_overview(dataset: Dataset, files: list[SourceFile], stored: Path) -> None:
    """The timelines, budgets and transitions as they were observed."""
    overview = explore(dataset)
    scored = dataset
    if ANOTHER_RATER in dataset.dropped:
        # Other raters' rows may have faults of their own, which do not spoil the chosen ones.
        with contextlib.suppress(InputError):
            scored = read_files(files, ReadOptions(**dataset.options | {"rater": EACH}))
    if scored.doubles and len(agreement := rater_agreement(scored)):
        overview.tables["raters"] = agreement
    overview.save(stored)


def get_ready() -> None:
    importlib.import_module("analysis.models.hidden_states.inputs.advice")


if __name__ == "__main__":
    serve(read, get_ready)
