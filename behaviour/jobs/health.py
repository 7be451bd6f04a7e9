"""Whether the parts of the service are there."""

import shutil

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from behaviour.celery import app
from behaviour.jobs.models import Status, Worker
from behaviour.jobs.sweeping import job_models, queue_names

_LEAST_FREE_GB = 1


def database_answers() -> bool:
    try:
        Worker.objects.exists()
    except DatabaseError:
        return False
    return True


def _broker_answers() -> bool:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except Exception:  # Each transport has its own.
        return False
    return True


def _count_jobs(queue: str, status: Status) -> int:
    models = [model for model in job_models() if model.queue == queue]
    return sum(model.objects.filter(status=status).count() for model in models)


def check_health() -> dict[str, object]:
    queues = [
        {
            "name": queue,
            "workers": [str(worker) for worker in Worker.alive().filter(queue=queue)],
            "queued": _count_jobs(queue, Status.QUEUED),
            "running": _count_jobs(queue, Status.RUNNING),
        }
        for queue in queue_names()
    ]
    free_gb, broker_up = shutil.disk_usage(settings.DATA_FOLDER).free / 1e9, _broker_answers()
    faults = [
        f"No worker for {queue['name']} is alive." for queue in queues if not queue["workers"]
    ]
    if not broker_up:
        faults.append("The broker cannot be reached, so new jobs wait.")
    if free_gb < _LEAST_FREE_GB:
        faults.append("The disk is nearly full.")
    return {
        "faults": faults,
        "database": connection.display_name,
        "broker": "Redis" if settings.REDIS_URL else "SQLite",
        "broker_up": broker_up,
        "free_gb": round(free_gb, 1),
        "queues": queues,
    }
