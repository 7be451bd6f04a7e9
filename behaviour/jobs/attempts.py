"""One worker's hold on a job, for as long as the row says so."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import Error as DatabaseError
from django.db import connection
from django.db.models import F
from django.db.models.functions import Now

from behaviour.jobs.models import Job, Status

HEARTBEAT_S = 0.5
logger = logging.getLogger(__name__)


class Attempt:
    """`told` holds what the work has reported so far, as values for the row's fields."""

    def __init__(self, model: type[Job]) -> None:
        self.model, self._claim = model, uuid.uuid4()
        self._held = model.objects.filter(status=Status.RUNNING, claim=self._claim)
        self.told: dict[str, object] = {}
        self.lost = False

    def claim(self, *, only_short: bool = False) -> Job | None:
        """The job whose turn it is, if any waits."""
        waiting = self.model.waiting()
        if only_short:
            waiting = self.model.short_among(waiting)
        while job_id := waiting.values_list("pk", flat=True).first():
            if self.model.objects.filter(pk=job_id, status=Status.QUEUED).update(
                status=Status.RUNNING,
                claim=self._claim,
                attempts=F("attempts") + 1,
                started=Now(),
                heartbeat=Now(),
            ):
                return self._held.first()
        return None

    def finish(self, status: Status, **fields: object) -> bool:
        """Whether the job was still ours to finish."""
        fields = self.told | fields | {"stage": "", "seconds_left": None}
        return bool(self._held.update(**fields, status=status, finished=Now()))

    @contextmanager
    def beating(self, job: Job, after_each_beat: Callable[[], None]) -> Iterator[None]:
        stop = threading.Event()

        def beat() -> None:
            while not stop.wait(HEARTBEAT_S):
                try:
                    self.lost = not self._held.update(**self.told, heartbeat=Now())
                except DatabaseError as error:
                    logger.warning("%s: a heartbeat was not stored (%s)", job, error)
                    connection.close()
                after_each_beat()
            connection.close()

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
