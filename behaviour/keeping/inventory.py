"""The files that the database points at, and whether they are whole."""

from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.db.models import Count

from behaviour.datasets.models import Upload
from behaviour.fits.models import Fit
from behaviour.jobs.models import Status
from behaviour.jobs.sweeping import job_models
from behaviour.storage import checksum


def stored_files() -> dict[str, str]:
    """Each one's SHA-256, by its name in storage."""
    files = dict(Upload.objects.values_list("file", "sha256"))
    for model in job_models():
        for job in model.objects.filter(status=Status.DONE).only("id", "claim", "files"):
            files |= {job.stored_name(name): digest for name, digest in job.files.items()}
    return files


def find_damage(files: dict[str, str]) -> Iterator[str]:
    for name, digest in files.items():
        try:
            with default_storage.open(name) as stream:
                if checksum(stream) != digest:
                    yield f"{name} has changed."
        except FileNotFoundError:
            yield f"{name} is missing."
    fits = Fit.objects.annotate(found=Count("rows")).values_list("pk", "tables", "found")
    for fit_id, tables, found in fits:
        if found != sum(table["rows"] for table in tables.values() if not table["in_file"]):
            yield f"Fit {fit_id} lacks some of its result rows."
