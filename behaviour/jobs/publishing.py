"""Telling the workers that a job waits."""

import logging

from django.db import transaction
from kombu.exceptions import OperationalError

from behaviour.celery import app
from behaviour.jobs.models import Job

logger = logging.getLogger(__name__)


def publish(job: Job | type[Job]) -> None:
    """Ring once its row is committed. Each kind has one task, which takes whichever job is due."""

    def send() -> None:
        try:
            app.send_task(job.kind, queue=job.queue, ignore_result=True)
        except OperationalError as error:
            logger.warning("%s stays queued: the broker cannot be reached (%s)", job, error)

    transaction.on_commit(send, robust=True)
