"""Readings as jobs."""

import json
from pathlib import Path

from behaviour.celery import app
from behaviour.datasets.models import Reading
from behaviour.jobs.models import Status
from behaviour.jobs.running import Outcome, Request, Work
from tracks.importing import header_key

_LIMIT_S = 30 * 60
# Samples are read ten times as fast as this, even from gzip.
_SLOWEST_BYTES_A_SECOND = 500_000


@app.task(name=Reading.kind)
def run_reading() -> None:
    Work(Reading, _describe, _collect).run()


def _describe(reading: Reading) -> Request:
    uploads = {str(upload.id): upload for upload in reading.uploads.all()}
    files = {
        key: {"name": upload.name, "batch": upload.batch, "purpose": upload.purpose}
        for key, upload in uploads.items()
    }
    return Request(
        {"files": files, "options": reading.options, "remembered": _remembered(reading)},
        {key: upload.file.name for key, upload in uploads.items()},
        _LIMIT_S + sum(upload.size for upload in uploads.values()) // _SLOWEST_BYTES_A_SECOND,
    )


def _remembered(reading: Reading) -> dict[str, object]:
    """For a new upload with no choices of its own: the project's last ones, for each header."""
    if reading.options or reading.dataset.readings.count() > 1:
        return {}
    saved = Reading.objects.filter(
        dataset__project=reading.dataset.project, status=Status.DONE, draft=False
    )
    earlier = saved.order_by("created").values_list("preview__columns", "options")
    return {header_key(columns): options for columns, options in earlier}


def _collect(reading: Reading, folder: Path) -> Outcome:
    summary = json.loads((folder / "summary.json").read_text())
    return Outcome({"summary": summary}, sorted((folder / "stored").iterdir()))
