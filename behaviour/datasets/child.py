"""Reads uploads, in a process of its own."""

import json
from typing import Any

from analysis.movement.preparation import advise
from behaviour.jobs.child import INPUTS, OUTPUTS, Tell, serve
from tracks import ReadOptions
from tracks.account import sketch, summarise
from tracks.importing import read_files
from tracks.reading.sources import SourceFile


def read(request: dict[str, Any], tell: Tell) -> None:
    files = [SourceFile(path=INPUTS / key, **facts) for key, facts in request["files"].items()]
    dataset = read_files(files, ReadOptions(**request["options"]), request["remembered"], tell)
    stored = OUTPUTS / "stored"
    dataset.save(stored)
    sketch(dataset).to_parquet(stored / "sketch.parquet", index=False)
    advice = advise(dataset) if dataset.kind == "gps" else {}
    (OUTPUTS / "summary.json").write_text(json.dumps(summarise(dataset) | advice))


if __name__ == "__main__":
    serve(read)
