"""A worker runs only a few long jobs at once, and keeps threads free for short ones."""

import contextlib
import threading
from collections.abc import Iterator

from behaviour.jobs.attempts import Attempt
from behaviour.jobs.models import Job
from behaviour.jobs.publishing import publish


class Lanes:
    """`free` is how many more long jobs this worker may start."""

    def __init__(self, free: int) -> None:
        self.free = free
        self._lock = threading.Lock()
        self._passed_over: list[type[Job]] = []

    @contextlib.contextmanager
    def claim(self, attempt: Attempt) -> Iterator[Job | None]:
        model = attempt.model
        with self._lock:
            job = attempt.claim(only_short=not self.free)
            if job is None and not self.free:
                self._passed_over.append(model)
            is_long = job and not model.short_among(model.objects.filter(pk=job.pk)).exists()
            if is_long:
                self.free -= 1
        try:
            yield job
        finally:
            if is_long:
                self._release()

    def _release(self) -> None:
        """The bells of long jobs that had to wait are rung again."""
        with self._lock:
            self.free += 1
            models, self._passed_over = self._passed_over, []
        for model in models:
            publish(model)


lanes = Lanes(free=1)
