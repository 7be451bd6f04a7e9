"""One zip with every row and file, which either kind of database can take.

It holds `manifest.json`, a file of JSON lines for each table under `rows/`, and `files/`. The
manifest names the migrations that the rows fit, and has the SHA-256 of everything else. Files
that were damaged are left out, and the manifest says which.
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

from behaviour.datasets.models import Dataset, Reading
from behaviour.fits.models import Fit
from behaviour.jobs.models import Status
from behaviour.keeping import pairing, schema
from behaviour.keeping.inventory import damaged_files, stored_files
from behaviour.projects.models import Installation, User
from behaviour.storage import checksum
from tracks import InputError

FORMAT_VERSION = 1
_TRIES = 3
# These belong to one installation, and not to its data.
_LEFT_OUT = {"projects.installation", "projects.receipt"}


def _tables(registry: Any) -> list[Any]:
    """Not sessions, nor links to Django's groups and permissions, which are unused."""
    return [
        model
        for model in registry.get_models(include_auto_created=True)
        if model._meta.app_label in schema.APPS
        and model._meta.label_lower not in _LEFT_OUT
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


def back_up(target: Path) -> tuple[int, list[str]]:
    """How many files it holds, and a sentence for each that was too damaged to go in.

    The target appears only once it is whole.
    """
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        (draft := Path(folder) / "backup").touch(mode=0o600)
        for _ in range(_TRIES):
            try:
                count, damage = _write(draft)
            except FileNotFoundError:
                continue
            # A file that the database no longer names was not lost: someone has just deleted it.
            if not damage or damage.keys() <= stored_files().keys():
                read_manifest(draft)
                draft.replace(target)
                return count, list(damage.values())
    raise InputError("Datasets or fits kept being deleted during the backup. Try again.")


def _write(path: Path) -> tuple[int, dict[str, str]]:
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
        damage = damaged_files(files)
        for name, file in files.items():
            if name not in damage:
                archive.write(default_storage.path(name), f"files/{name}")
                checksums[f"files/{name}"] = file.sha256
        manifest = {
            "format": FORMAT_VERSION,
            "migrations": migrations,
            "checksums": checksums,
            "damage": list(damage.values()),
        }
        archive.writestr("manifest.json", json.dumps(manifest))
    return len(files) - len(damage), damage


def read_manifest(path: Path) -> dict[str, Any]:
    """Refuses a backup that is not as it was written."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = dict(json.loads(archive.read("manifest.json")))
            manifest.setdefault("damage", [])
            if manifest["format"] > FORMAT_VERSION:
                raise InputError(f"{path} comes from a newer Ethostate. Upgrade this one.")
            checksums = manifest["checksums"]
            if changed := [it for it in checksums if not _matches(archive, it, checksums[it])]:
                lines = [f"{it} does not match its checksum." for it in _describe(archive, changed)]
                raise InputError("\n".join([f"{path} is damaged. Use another copy.", *lines]))
    except (zipfile.BadZipFile, zlib.error, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"{path} is damaged, or is no backup ({error}).") from error
    return manifest


def _matches(archive: zipfile.ZipFile, name: str, digest: str) -> bool:
    try:
        return checksum(archive.open(name)) == digest
    except (zipfile.BadZipFile, zlib.error, KeyError, EOFError):
        return False


def _describe(archive: zipfile.ZipFile, names: list[str]) -> list[str]:
    """Whose the files are, if the rows that say so are whole."""
    if any(name.startswith("rows/") for name in names):
        return names
    files = stored_files(lambda label, _: map(json.loads, archive.open(f"rows/{label}.jsonl")))
    return [f"{files[name.removeprefix('files/')].description} ({name})" for name in names]


def restore(path: Path) -> list[str]:
    """Returns a sentence for each file that the backup lacks."""
    manifest = read_manifest(path)
    migrations = {(app, name) for app, name in manifest["migrations"]}
    schema.refuse_newer(migrations, str(path))
    pairing.upgrade_and_pair()
    if Dataset.objects.exists() or User.objects.count() > 1:
        raise InputError("This installation holds data already. Restore into an empty one.")
    installation_id = Installation.objects.get().id
    with zipfile.ZipFile(path) as archive:
        for name in manifest["checksums"]:
            if (stored := name.removeprefix("files/")) != name:
                default_storage.delete(stored)
                default_storage.save(stored, File(archive.open(name)))
        try:
            _restore_rows(archive, migrations)
        finally:
            # Going back to an old backup's tables drops the one that holds the id.
            schema.upgrade()
            pairing.pair(installation_id)
    for model in (Reading, Fit):
        model.objects.filter(status=Status.RUNNING).update(status=Status.QUEUED, attempts=0)
    return list(manifest["damage"])


def _restore_rows(archive: zipfile.ZipFile, migrations: set[tuple[str, str]]) -> None:
    """They go into tables as they were then, to be migrated from there."""
    latest = list(dict(sorted(migrations)).items())
    for target in latest:
        MigrationExecutor(connection).migrate([target])
    tables = _tables(MigrationExecutor(connection).loader.project_state(latest).apps)
    with transaction.atomic(), connection.cursor() as cursor:
        names = [model._meta.db_table for model in tables] + ["django_session"]
        for statement in connection.ops.sql_flush(no_style(), names, allow_cascade=True):
            cursor.execute(statement)
        for model in tables:
            _load(model, archive.open(f"rows/{model._meta.label_lower}.jsonl"))
        for statement in connection.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _load(model: Any, lines: Any) -> None:
    fields = {field.attname: field for field in model._meta.fields}
    for field in fields.values():
        field.auto_now_add = False
    while batch := list(itertools.islice(lines, 2000)):
        model._base_manager.bulk_create(
            model(**{name: fields[name].to_python(it) for name, it in json.loads(line).items()})
            for line in batch
        )
