"""What people do to datasets, whether by page or by API."""

from collections.abc import Sequence
from typing import Any

from django.core.files import File
from django.db import transaction

from behaviour.datasets.models import Dataset, Reading, Upload
from behaviour.jobs.publishing import publish
from behaviour.projects.models import Project, User
from tracks import ReadOptions
from tracks.reading.files import check_sizes


def create_dataset(
    user: User,
    project: Project,
    files: Sequence["File[Any]"],
    options: ReadOptions,
    name: str = "",
) -> Dataset:
    project.require_editor(user)
    check_sizes([(str(file.name), file.size) for file in files])
    others = f" and {len(files) - 1} more" if len(files) > 1 else ""
    name = name or f"{str(files[0].name)[:230]}{others}"
    dataset = Dataset(project=project, name=name, created_by=user)
    uploads = [Upload(dataset=dataset, name=str(file.name), size=file.size) for file in files]
    # Copying can take long, and must not hold the database meanwhile.
    for upload, file in zip(uploads, files, strict=True):
        upload.file.save("upload", file, save=False)
    with transaction.atomic():
        dataset.save()
        Upload.objects.bulk_create(uploads)
        read_again(user, dataset, options)
    return dataset


@transaction.atomic
def read_again(user: User, dataset: Dataset, options: ReadOptions) -> Reading:
    """Earlier fits keep the reading that they saw."""
    dataset.project.require_editor(user)
    for superseded in dataset.readings.all()[:1]:
        superseded.cancel()
    reading = dataset.readings.create(
        options=options.model_dump(mode="json", exclude_defaults=True)
    )
    reading.uploads.set(dataset.uploads.all())
    publish(reading)
    return reading
