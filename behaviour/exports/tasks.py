"""Exports as jobs."""

from pathlib import Path

from django.core.files.storage import default_storage

from analysis.core.results import to_records
from behaviour.celery import app
from behaviour.exports.models import Export
from behaviour.exports.requests import ExportRequest, StoredUpload
from behaviour.jobs.models import Job
from behaviour.jobs.running import Outcome, Request, Work
from tracks.storing import dataset_files

_LIMIT_S = 30 * 60


@app.task(name=Export.kind)
def run_export() -> None:
    Work(Export, _describe, _collect).run()


def _describe(export: Export) -> Request:
    """The child reads stored files where they lie, because a copy could be gigabytes."""
    fit = export.fit
    uploads: list[StoredUpload] = [
        {"name": it.name, "path": it.file.path, "batch": it.batch, "purpose": it.purpose}
        for it in fit.reading.uploads.all()
    ]
    small_tables = {
        name: to_records(fit.table(name))
        for name, layout in fit.tables.items()
        if not layout["in_file"]
    }
    request: ExportRequest = {
        "name": export.name,
        "title": export.title,
        "coordinates": export.coordinates,
        "summary": fit.results_summary(),
        "layouts": fit.tables,
        "records": small_tables,
        "results": _paths(fit),
        "dataset": _paths(fit.reading),
        "uploads": uploads,
    }
    needed = [fit.stored_name(name) for name in fit.files if name.endswith(".parquet")]
    if export.name == "study.zip":
        needed += [fit.stored_name(name) for name in fit.files]
        needed += fit.reading.uploads.values_list("file", flat=True)
    if not export.coordinates:
        needed += map(fit.reading.stored_name, dataset_files(fit.reading.files))
    return Request(request, {}, _LIMIT_S, needed)


def _paths(job: Job) -> dict[str, str]:
    return {name: default_storage.path(job.stored_name(name)) for name in job.files}


def _collect(export: Export, folder: Path) -> Outcome:
    return Outcome({}, [folder / export.name])
