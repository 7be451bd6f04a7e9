"""Readings as jobs."""

import json
from pathlib import Path

from behaviour.celery import app
from behaviour.datasets.models import Reading
from behaviour.jobs.running import Outcome, Request, Work

_LIMIT_S = 30 * 60


@app.task(name=Reading.queue)
def run_reading(job_id: str) -> None:
    Work(Reading, _describe, _collect).run(job_id)


def _describe(reading: Reading) -> Request:
    uploads = {str(upload.id): upload for upload in reading.uploads.all()}
    return Request(
        "behaviour.datasets.child",
        {"files": [[key, each.name] for key, each in uploads.items()], "options": reading.options},
        {key: upload.file.name for key, upload in uploads.items()},
        _LIMIT_S,
    )


def _collect(reading: Reading, folder: Path) -> Outcome:
    files = sorted((folder / "dataset").iterdir())
    summary = json.loads((folder / "summary.json").read_text())
    return Outcome({"summary": summary, "files": [path.name for path in files]}, files)
