"""Whether the parts of the service are there."""

import shutil
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from behaviour.celery import app
from behaviour.jobs.models import Status, Worker
from behaviour.jobs.sweeping import job_models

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


def check_health() -> dict[str, Any]:
    queues = [
        {
            "name": model.queue,
            "workers": [str(worker) for worker in Worker.alive().filter(queue=model.queue)],
            "queued": model.objects.filter(status=Status.QUEUED).count(),
            "running": model.objects.filter(status=Status.RUNNING).count(),
        }
        for model in job_models()
    ]
    free_gb, broker_up = shutil.disk_usage(settings.DATA_FOLDER).free / 1e9, _broker_answers()
    faults = [
        f"No worker for {queue['name']} is alive." for queue in queues if not queue["workers"]
    ]
    faults += ["The broker cannot be reached, so new jobs wait."] * (not broker_up)
    faults += ["The disk is nearly full."] * (free_gb < _LEAST_FREE_GB)
    return {
        "faults": faults,
        "database": connection.display_name,
        "broker": "Redis" if settings.REDIS_URL else "SQLite",
        "broker_up": broker_up,
        "free_gb": round(free_gb, 1),
        "queues": queues,
    }
