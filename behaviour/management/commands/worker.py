import argparse
import threading
import warnings
from typing import Any

from celery.exceptions import SecurityWarning
from django.core.management.base import BaseCommand, CommandParser

from behaviour.celery import app
from behaviour.jobs.sweeping import job_models, sweep_forever
from behaviour.management.base import add_data_argument
from behaviour.processes import exit_with_parent


class Command(BaseCommand):
    help = "Run a Celery worker for one queue. Uploads have their own, so that they never wait."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=[model.queue for model in job_models()])
        parser.add_argument("--jobs", type=int, default=1, metavar="N", help="how many at once")
        parser.add_argument("--spawned", action="store_true", help=argparse.SUPPRESS)
        add_data_argument(parser)

    def handle(self, *, queue: str, jobs: int, spawned: bool, **options: Any) -> None:
        if spawned:
            exit_with_parent()
            # Celery advises root to pass --uid, which `start` has no way to do.
            warnings.simplefilter("ignore", SecurityWarning)
        threading.Thread(target=sweep_forever, args=[queue], daemon=True).start()
        # Threads suffice: each job's work is done in a process of its own.
        app.worker_main(
            [
                *("--quiet", "worker", "--pool=threads", f"--concurrency={jobs}"),
                *(f"--queues={queue}", f"--hostname={queue}@%h"),
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            ]
        )
