"""One zip with every row and file, which either kind of database can take.

It holds `manifest.json`, a file of JSON lines for each table under `rows/`, and `files/`. The
manifest names the migrations that the rows fit, and has the SHA-256 of everything else.
"""

import contextlib
import itertools
import json
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from behaviour.datasets.models import Dataset
from behaviour.jobs.models import Status
from behaviour.jobs.sweeping import job_models
from behaviour.keeping import schema
from behaviour.keeping.inventory import stored_files
from behaviour.projects.models import User
from behaviour.storage import checksum
from tracks import InputError

FORMAT_VERSION = 1
_TRIES = 3


def _tables(registry: Any) -> list[Any]:
    """Not sessions, nor links to Django's groups and permissions, which are unused."""
    return [
        model
        for model in registry.get_models(include_auto_created=True)
        if model._meta.app_label in schema.APPS
        and all(
            field.related_model._meta.app_label in schema.APPS
            for field in model._meta.fields
            if field.is_relation
        )
    ]


@contextlib.contextmanager
def _snapshot() -> Iterator[None]:
    """All reads see one moment, and nobody who writes has to wait."""
    begin = "BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def back_up(target: Path) -> int:
    """Returns the number of files. The target appears only once it is whole."""
    schema.refuse_newer(schema.applied(), "The database")
    if not schema.is_current():
        raise InputError("The database is older than this Ethostate. Run ethostate upgrade first.")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        (draft := Path(folder) / "backup").touch(mode=0o600)
        for _ in range(_TRIES):
            try:
                count = _write(draft)
            except FileNotFoundError as error:  # Someone may have just deleted its dataset.
                missing = error.filename
                continue
            read_manifest(draft)
            draft.replace(target)
            return count
    raise InputError(f"{missing} is missing. Run ethostate verify, and delete what is damaged.")


def _write(path: Path) -> int:
    checksums = {}
    with zipfile.ZipFile(
        path, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as archive:
        with _snapshot():
            files, migrations = stored_files(), sorted(schema.applied())
            for model in _tables(apps):
                name = f"rows/{model._meta.label_lower}.jsonl"
                with archive.open(name, "w", force_zip64=True) as stream:
                    for row in model._base_manager.order_by("pk").values().iterator():
                        stream.write(json.dumps(row, default=str).encode() + b"\n")
                checksums[name] = checksum(archive.open(name))
        for name, digest in files.items():
            archive.write(default_storage.path(name), f"files/{name}")
            checksums[f"files/{name}"] = digest
        manifest = {"format": FORMAT_VERSION, "migrations": migrations, "checksums": checksums}
        archive.writestr("manifest.json", json.dumps(manifest))
    return len(files)


def read_manifest(path: Path) -> dict[str, Any]:
    """Refuses a backup that is not whole."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = dict(json.loads(archive.read("manifest.json")))
            if manifest["format"] > FORMAT_VERSION:
                raise InputError(f"{path} comes from a newer Ethostate. Upgrade this one.")
            for name, digest in manifest["checksums"].items():
                if checksum(archive.open(name)) != digest:
                    raise InputError(f"{name} does not match its checksum.")
    except (zipfile.BadZipFile, zlib.error, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged, or is no backup ({error}).") from error
    return manifest


def restore(path: Path) -> None:
    """Rows go into tables as they were then, and are migrated from there."""
    manifest = read_manifest(path)
    migrations = {(app, name) for app, name in manifest["migrations"]}
    schema.refuse_newer(migrations, str(path))
    schema.upgrade()
    if Dataset.objects.exists() or User.objects.count() > 1:
        raise InputError("This installation holds data already. Restore into an empty one.")
    latest = list(dict(sorted(migrations)).items())
    for target in latest:
        MigrationExecutor(connection).migrate([target])
    tables = _tables(MigrationExecutor(connection).loader.project_state(latest).apps)
    with zipfile.ZipFile(path) as archive:
        for name in manifest["checksums"]:
            if (stored := name.removeprefix("files/")) != name:
                default_storage.delete(stored)
                default_storage.save(stored, File(archive.open(name)))
        with transaction.atomic(), connection.cursor() as cursor:
            names = [model._meta.db_table for model in tables] + ["django_session"]
            for statement in connection.ops.sql_flush(no_style(), names, allow_cascade=True):
                cursor.execute(statement)
            for model in tables:
                _load(model, archive.open(f"rows/{model._meta.label_lower}.jsonl"))
            for statement in connection.ops.sequence_reset_sql(no_style(), tables):
                cursor.execute(statement)
    schema.upgrade()
    for model in job_models():
        model.objects.filter(status=Status.RUNNING).update(status=Status.QUEUED, attempts=0)


def _load(model: Any, lines: Any) -> None:
    fields = {field.attname: field for field in model._meta.fields}
    for field in fields.values():
        field.auto_now_add = False
    while batch := list(itertools.islice(lines, 2000)):
        model._base_manager.bulk_create(
            model(**{name: fields[name].to_python(it) for name, it in json.loads(line).items()})
            for line in batch
        )
