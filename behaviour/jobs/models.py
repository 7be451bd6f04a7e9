"""What readings, fits and exports have in common."""

import uuid
from datetime import timedelta
from typing import IO, ClassVar, Self

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import models
from django.db.models.functions import Now


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"  # The input's fault.
    ERRORED = "errored"  # Ours.
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)


class Worker(models.Model):
    """A worker process, for as long as it says that it is there."""

    host = models.CharField(max_length=255)
    process = models.PositiveIntegerField()
    queue = models.CharField(max_length=20)
    seen = models.DateTimeField()

    class Meta:
        ordering = ["queue", "host"]

    def __str__(self) -> str:
        return f"{self.queue} on {self.host} ({self.process})"

    @classmethod
    def alive(cls) -> models.QuerySet["Worker"]:
        return cls.objects.filter(seen__gt=Now() - timedelta(seconds=settings.JOB_LEASE_S))


class Job(models.Model):
    """Times come from the database's clock, because workers' clocks may differ."""

    # It names the task and the folder in storage. Several kinds may share one queue's workers.
    kind: ClassVar[str]
    queue: ClassVar[str]
    # The module that does the work, in a process of its own.
    child: ClassVar[str]

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    message = models.TextField(blank=True)
    stage = models.TextField(blank=True)
    fraction = models.FloatField(default=0)
    seconds_left = models.FloatField(null=True)
    # Each attempt has its own claim, and may change the row only while that claim stands.
    claim = models.UUIDField(null=True)
    # The SHA-256 of each stored file, by its name.
    files = models.JSONField(default=dict)
    stored_bytes = models.PositiveBigIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    published = models.DateTimeField(db_default=Now())
    started = models.DateTimeField(null=True)
    heartbeat = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    objects: ClassVar[models.Manager[Self]]

    class Meta:
        abstract = True
        ordering = ["-created"]

    def __str__(self) -> str:
        return f"{type(self).__name__} {self.id}"

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED

    @classmethod
    def waiting(cls) -> models.QuerySet[Self]:
        """In the order in which they are to be taken."""
        return cls.objects.filter(status=Status.QUEUED).order_by("created")

    @classmethod
    def short_among(cls, jobs: models.QuerySet[Self]) -> models.QuerySet[Self]:
        """Those that take only seconds, and so may start beside a long one."""
        return jobs.none()

    @classmethod
    def remove_expired(cls) -> None:
        """Only jobs whose results can be made again ever expire."""

    @property
    def folder(self) -> str:
        return f"{self.kind}/{self.id}"

    @property
    def lacks_worker(self) -> bool:
        return self.unfinished and not Worker.alive().filter(queue=self.queue).exists()

    def stored_name(self, name: str) -> str:
        """Where a file of this attempt's lies in storage."""
        return f"{self.folder}/{self.claim}/{name}"

    def open(self, name: str) -> IO[bytes]:
        return default_storage.open(self.stored_name(name))

    def cancel(self) -> None:
        """A worker that is on the job notices at its next heartbeat."""
        unfinished = type(self).objects.filter(pk=self.pk, status__in=UNFINISHED)
        unfinished.update(status=Status.CANCELLED, finished=Now())
        self.refresh_from_db()
