"""The files that the database points at, whose they are, and whether they are whole."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from django.apps import apps
from django.core.files.storage import default_storage
from django.db.models import Count

from behaviour.datasets.models import Reading
from behaviour.fits.models import Fit
from behaviour.jobs.models import Status
from behaviour.storage import checksum

# Gives a table's rows, by its model's label, with at least the named columns.
Rows = Callable[[str, list[str]], Iterable[Mapping[str, Any]]]

REMEDY = (
    "Put each back from an earlier backup, where it is under files/. Or else read its dataset "
    "again, or delete its dataset or fit and make that again."
)


class StoredFile(NamedTuple):
    sha256: str
    description: str


def _database_rows(label: str, columns: list[str]) -> Iterable[Mapping[str, Any]]:
    yield from apps.get_model(label)._base_manager.order_by().values(*columns).iterator()


def stored_files(rows: Rows = _database_rows) -> dict[str, StoredFile]:
    """By their names in storage. It asks only for columns that every version has had."""
    projects = {it["id"]: it["name"] for it in rows("projects.project", ["id", "name"])}
    # Outside a snapshot, a row may be newer than the list of its parents. It is then left out.
    datasets = {
        it["id"]: f"Project '{projects[it['project_id']]}', dataset '{it['name']}'"
        for it in rows("datasets.dataset", ["id", "project_id", "name"])
        if it["project_id"] in projects
    }
    files, readings = {}, {}
    for upload in rows("datasets.upload", ["dataset_id", "name", "file", "sha256"]):
        if place := datasets.get(upload["dataset_id"]):
            description = f"{place}: the upload '{upload['name']}'"
            files[upload["file"]] = StoredFile(upload["sha256"], description)
    job_columns = ["id", "status", "claim", "files"]
    for reading in rows("datasets.reading", [*job_columns, "dataset_id"]):
        if place := datasets.get(reading["dataset_id"]):
            readings[reading["id"]] = place
            files |= _files_of(Reading, reading, f"{place}: its reading's")
    for fit in rows("fits.fit", [*job_columns, "reading_id", "name", "spec", "created"]):
        if place := readings.get(fit["reading_id"]):
            files |= _files_of(Fit, fit, f"{place}, {_name_fit(fit)}: its")
    return files


def _files_of(
    model: type[Reading | Fit], row: Mapping[str, Any], whose: str
) -> dict[str, StoredFile]:
    if row["status"] != Status.DONE:
        return {}
    job = model(id=row["id"], claim=row["claim"])
    return {
        job.stored_name(name): StoredFile(digest, f"{whose} {name}")
        for name, digest in row["files"].items()
    }


def _name_fit(row: Mapping[str, Any]) -> str:
    if row["name"]:
        return f"fit '{row['name']}'"
    return f"{row['spec']['model']} fit of {str(row['created'])[:16]} UTC"


def damaged_files(files: Mapping[str, StoredFile]) -> dict[str, str]:
    """A sentence for each, by its name in storage."""
    return {
        name: f"{file.description} {fault} (files/{name})."
        for name, file in files.items()
        if (fault := _fault(name, file.sha256))
    }


def _fault(name: str, digest: str) -> str | None:
    try:
        with default_storage.open(name) as stream:
            return None if checksum(stream) == digest else "has changed"
    except FileNotFoundError:
        return "is missing"
    except OSError as error:
        return f"cannot be read: {error.strerror}"


def incomplete_fits() -> Iterator[str]:
    fits = Fit.objects.annotate(found=Count("rows")).values_list("pk", "tables", "found")
    for fit_id, tables, found in fits:
        if found != sum(table["rows"] for table in tables.values() if not table["in_file"]):
            fit = Fit.objects.get(pk=fit_id)
            dataset = fit.reading.dataset
            yield (
                f"Project '{dataset.project}', dataset '{dataset}', {_name_fit(vars(fit))}: some "
                f"of its result rows are missing (fit {fit_id})."
            )
