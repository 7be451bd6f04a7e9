"""What readings and fits have in common."""

import uuid
from typing import IO, ClassVar, Self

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


class Job(models.Model):
    """Times come from the database's clock, because workers' clocks may differ."""

    queue: ClassVar[str]

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    message = models.TextField(blank=True)
    stage = models.TextField(blank=True)
    fraction = models.FloatField(default=0)
    seconds_left = models.FloatField(null=True)
    # Each attempt has its own claim, and may change the row only while that claim stands.
    claim = models.UUIDField(null=True)
    files = models.JSONField(default=list)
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

    @property
    def unfinished(self) -> bool:
        return self.status in UNFINISHED

    def stored_name(self, name: str) -> str:
        """Where a file of this attempt's lies in storage."""
        return f"{self.queue}/{self.id}/{self.claim}/{name}"

    def open(self, name: str) -> IO[bytes]:
        return default_storage.open(self.stored_name(name))

    def cancel(self) -> None:
        """A worker that is on the job notices at its next heartbeat."""
        unfinished = type(self).objects.filter(pk=self.pk, status__in=UNFINISHED)
        unfinished.update(status=Status.CANCELLED, finished=Now())
        self.refresh_from_db()
