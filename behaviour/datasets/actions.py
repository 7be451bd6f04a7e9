"""What people do to datasets, whether by page or by API."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction

from behaviour.datasets.models import Dataset, Reading, Upload
from behaviour.jobs.publishing import publish
from behaviour.projects.models import Project, User
from tracks import InputError, ReadOptions
from tracks.reading.sources import EXTRAS, check_sizes, check_total

Files = Sequence["File[Any]"]
# A sheet of animals, an elevation model or an area, by purpose. Other keys are ignored.
Extras = Mapping[str, Any]


def create_dataset(
    user: User,
    project: Project,
    files: Files,
    options: ReadOptions,
    *,
    extras: Extras | None = None,
    name: str = "",
    draft: bool = False,
) -> Dataset:
    project.require_editor(user)
    check_sizes([(str(file.name), file.size) for file in files])
    others = f" and {len(files) - 1} more" if len(files) > 1 else ""
    name = name or f"{str(files[0].name)[:230]}{others}"
    dataset = Dataset(project=project, name=name, created_by=user)
    uploads = _store(dataset, files, extras or {}, batch=0)
    with transaction.atomic():
        dataset.save()
        Upload.objects.bulk_create(uploads)
        read_again(user, dataset, options, draft=draft)
    return dataset


def add_files(user: User, dataset: Dataset, files: Files, *, extras: Extras, draft: bool) -> None:
    """They are read with the dataset's others, and with the same choices."""
    dataset.project.require_editor(user)
    earlier = list(dataset.uploads.all())
    check_total(sum(each.size for each in earlier) + sum(file.size for file in files))
    uploads = _store(dataset, files, extras, batch=earlier[-1].batch + 1)
    with transaction.atomic():
        Upload.objects.bulk_create(uploads)
        read_again(user, dataset, ReadOptions(**dataset.reading.options), draft=draft)


def _store(dataset: Dataset, files: Files, extras: Extras, batch: int) -> list[Upload]:
    """Copying can take long, so it is done before the database is held."""
    sent = [("data", file) for file in files]
    sent += [(purpose, extras[purpose]) for purpose in EXTRAS if extras.get(purpose)]
    check_sizes([(str(file.name), file.size) for _, file in sent])
    uploads = []
    for purpose, file in sent:
        facts = {"name": str(file.name), "size": file.size, "purpose": purpose}
        uploads.append(Upload(dataset=dataset, batch=batch, **facts))
        uploads[-1].file.save("upload", file, save=False)
    return uploads


@transaction.atomic
def read_again(user: User, dataset: Dataset, options: ReadOptions, *, draft: bool) -> None:
    """Earlier fits keep the reading that they saw."""
    dataset.project.require_editor(user)
    for superseded in dataset.readings.all()[:1]:
        superseded.cancel()
    choices = options.model_dump(mode="json", exclude_defaults=True)
    reading = dataset.readings.create(options=choices, draft=draft)
    reading.uploads.set(Upload.objects.filter(dataset=dataset))
    publish(reading)


def require_read(reading: Reading) -> dict[str, Any]:
    """The reading's summary."""
    if reading.unfinished:
        raise InputError("The dataset is still being read. Wait until its status is done.")
    if reading.summary is None:
        raise InputError(f"The dataset could not be read. {reading.message}")
    return dict(reading.summary)


def save_reading(user: User, reading: Reading) -> None:
    reading.dataset.project.require_editor(user)
    require_read(reading)
    Reading.objects.filter(pk=reading.pk).update(draft=False)


@transaction.atomic
def discard_unsaved(user: User, dataset: Dataset) -> bool:
    """Go back to the last saved reading, and its files. Returns whether there was one."""
    dataset.project.require_editor(user)
    # Locked, so that none is saved, and given a fit, while it is being deleted.
    readings = list(Reading.objects.filter(dataset=dataset).select_for_update())
    saved = next((reading for reading in readings if reading.saved), None)
    unsaved = readings[: readings.index(saved)] if saved else readings
    uploads = Upload.objects.filter(dataset=dataset).exclude(
        pk__in=saved.uploads.all() if saved else []
    )
    names = [upload.file.name for upload in uploads]
    names += [reading.stored_name(name) for reading in unsaved for name in reading.files]
    for doomed in [*unsaved, *uploads] if saved else [dataset]:
        doomed.delete()
    for name in names:
        transaction.on_commit(functools.partial(default_storage.delete, name))
    return saved is not None
