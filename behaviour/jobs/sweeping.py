"""Rescuing jobs whose worker has died or whose message was lost."""

import logging
import os
import socket
import time
from datetime import timedelta
from typing import Any, NoReturn

from django.apps import apps
from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from behaviour.jobs.models import Job, Status, Worker
from behaviour.jobs.publishing import publish
from behaviour.jobs.scratch import clear_abandoned

MAX_ATTEMPTS = 3
logger = logging.getLogger(__name__)


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


def queue_names() -> list[str]:
    return list(dict.fromkeys(model.queue for model in job_models()))


def sweep(lease_s: float) -> None:
    """Requeue jobs that were silent for longer than the lease, and ring for those that wait."""
    long_ago = Now() - timedelta(seconds=lease_s)
    for model in job_models():
        stale = model.objects.filter(status=Status.RUNNING, heartbeat__lte=long_ago)
        stale.filter(attempts__gte=MAX_ATTEMPTS).update(
            status=Status.ERRORED,
            finished=Now(),
            message=f"Its worker stopped {MAX_ATTEMPTS} times before the end. Try again, and "
            "check that the machine stays on and has enough memory.",
        )
        for job in stale:
            logger.warning("%s is queued again: its worker fell silent", job)
        stale.update(status=Status.QUEUED, stage="", fraction=0, seconds_left=None)
        clear_abandoned(model)
        model.remove_expired()
        waiting = model.objects.filter(status=Status.QUEUED, published__lte=long_ago)
        for job in waiting.order_by("created"):
            # Every worker sweeps, and only the one that moves the time rings.
            if waiting.filter(pk=job.pk).update(published=Now()):
                publish(job)


def sweep_forever(queue: str) -> NoReturn:
    """It also says that this worker is alive."""
    me: dict[str, Any] = {"host": socket.gethostname(), "process": os.getpid(), "queue": queue}
    while True:
        try:
            Worker.objects.update_or_create(**me, defaults={"seen": Now()})
            Worker.objects.filter(seen__lt=Now() - timedelta(days=1)).delete()
            sweep(settings.JOB_LEASE_S)
        except Exception as error:
            logger.warning("The sweep failed, and will be tried again (%r)", error)
        finally:
            connection.close()
        time.sleep(settings.JOB_LEASE_S / 4)
