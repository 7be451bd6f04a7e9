"""An attempt's working folder, which also marks that it may have stored files."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage

from behaviour.jobs.models import Job, Status
from behaviour.storage import remove_folder


@contextlib.contextmanager
def scratch_folder(job: Job) -> Iterator[Path]:
    settings.SCRATCH_FOLDER.mkdir(mode=0o700, exist_ok=True)
    folder = settings.SCRATCH_FOLDER / f"{job.kind}.{job.id}.{job.claim}"
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        _clear(type(job), folder, over=True)


def clear_abandoned(model: type[Job]) -> None:
    for folder in settings.SCRATCH_FOLDER.glob(f"{model.kind}.*.*"):
        _clear(model, folder, over=False)


def _clear(model: type[Job], folder: Path, *, over: bool) -> None:
    """Only the row can say whether the files were accepted: a commit's answer may be lost."""
    kind, job_id, claim = folder.name.split(".")
    status = model.objects.filter(pk=job_id, claim=claim).values_list("status", flat=True).first()
    if status == Status.RUNNING and not over:
        return
    if status != Status.DONE:
        remove_folder(f"{kind}/{job_id}/{claim}")
        with contextlib.suppress(OSError):
            Path(default_storage.path(f"{kind}/{job_id}")).rmdir()
    shutil.rmtree(folder, ignore_errors=True)
