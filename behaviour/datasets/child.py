"""Reads uploads, in a process of its own."""

import contextlib
import json
from typing import Any

from analysis import FlightSpec
from analysis.movement.preparation import prepare
from analysis.results import to_records
from behaviour.jobs.child import INPUTS, OUTPUTS, Tell, serve
from tracks import Dataset, InputError, ReadOptions
from tracks.account import sketch, summarise
from tracks.importing import read_files
from tracks.reading.sources import SourceFile

_MOST_FIXES_FOR_PRIORS = 300_000


def read(request: dict[str, Any], tell: Tell) -> None:
    files = [SourceFile(path=INPUTS / key, **facts) for key, facts in request["files"].items()]
    dataset = read_files(files, ReadOptions(**request["options"]), request["remembered"], tell)
    stored = OUTPUTS / "stored"
    dataset.save(stored)
    sketch(dataset).to_parquet(stored / "sketch.parquet", index=False)
    (OUTPUTS / "summary.json").write_text(json.dumps(summarise(dataset) | _default_priors(dataset)))


def _default_priors(dataset: Dataset) -> dict[str, Any]:
    """So that they can be seen before a fit. Making the steps of a large dataset takes too long."""
    if dataset.kind == "gps" and len(dataset.table) <= _MOST_FIXES_FOR_PRIORS:
        with contextlib.suppress(InputError):
            return {"flight_priors": to_records(prepare(dataset, FlightSpec()).priors.table())}
    return {}


if __name__ == "__main__":
    serve(read)
