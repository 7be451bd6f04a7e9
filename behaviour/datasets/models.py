import uuid
from typing import ClassVar, Self

from django.db import models

from behaviour.jobs.models import Job, Status
from behaviour.projects.models import Project, User
from tracks.clock import ClockSummary
from tracks.outline import Outline

# Unpacked, a zip or a workbook of this size may be ten times as large.
_SHORT_READING_BYTES = 5_000_000


class ReadingSummary(Outline, total=False):
    """What the service itself reads of a stored summary. Pages show the rest."""

    rows: int
    animals: list[str]
    constant: list[str]
    channels: dict[str, list[str]]
    clock: ClockSummary


class DatasetManager(models.Manager["Dataset"]):
    def visible_to(self, user: User) -> models.QuerySet["Dataset"]:
        return self.filter(project__in=Project.objects.visible_to(user))


class Dataset(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    project = models.ForeignKey(Project, models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=255)
    created = models.DateTimeField(auto_now_add=True)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Of the request that made it, until it is changed: the same request finds it again.
    fingerprint = models.CharField(max_length=64, blank=True, editable=False)

    objects: ClassVar[DatasetManager] = DatasetManager()

    class Meta:
        ordering = ["-created"]
        constraints = [
            models.UniqueConstraint(
                "project", "fingerprint", condition=~models.Q(fingerprint=""), name="uploaded_once"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def reading(self) -> "Reading":
        """The latest. A dataset is created together with its first."""
        return self.readings.all()[0]

    @property
    def folder(self) -> str:
        return f"uploads/{self.id}"

    @property
    def saved_reading(self) -> "Reading | None":
        return next((reading for reading in self.readings.all() if reading.saved), None)


def _upload_path(upload: "Upload", filename: str) -> str:
    """The user's own name for a file never becomes part of a path."""
    return f"{upload.dataset.folder}/{upload.id}"


class Upload(models.Model):
    """A file exactly as it was sent."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=_upload_path)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    # Files that were sent together share a number, which later ones exceed.
    batch = models.PositiveIntegerField(default=0)
    purpose = models.CharField(max_length=10, default="data")

    class Meta:
        ordering = ["batch", "name"]

    def __str__(self) -> str:
        return self.name


class Reading(Job):
    """Some uploads read with one set of options. It never changes once it is done.

    A `draft` is only a preview, until someone saves it.
    """

    kind = queue = "readings"
    child = "behaviour.datasets.child"

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="readings")
    uploads = models.ManyToManyField(Upload, related_name="+")
    options = models.JSONField()
    preview = models.JSONField(null=True)
    # If it failed for want of a choice: the doubt, and each rival's outcome and options.
    question = models.JSONField(null=True)
    summary = models.JSONField(null=True)
    draft = models.BooleanField(default=False)

    @classmethod
    def short_among(cls, jobs: models.QuerySet[Self]) -> models.QuerySet[Self]:
        sized = jobs.annotate(upload_bytes=models.Sum("uploads__size"))
        small = sized.filter(upload_bytes__lte=_SHORT_READING_BYTES).values("pk")
        # A download of the terrain takes long however few the fixes are.
        return jobs.filter(pk__in=small).exclude(options__has_key="download_terrain")

    @property
    def saved(self) -> bool:
        return self.status == Status.DONE and not self.draft
