import argparse
import threading
import time
import warnings

from celery.exceptions import SecurityWarning
from django.core.management.base import CommandParser
from django.db import OperationalError, connection

from behaviour.celery import app
from behaviour.jobs.lanes import lanes
from behaviour.jobs.sweeping import queue_names, sweep_forever
from behaviour.management.base import DataCommand
from behaviour.processes import exit_with_parent

_THREADS_FOR_SHORT_JOBS = {"readings": 3}


class Command(DataCommand):
    help = "Run a Celery worker for one queue. Uploads have their own, so that they never wait."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=queue_names())
        parser.add_argument("--jobs", type=int, default=1, metavar="N", help="long ones at once")
        parser.add_argument("--spawned", action="store_true", help=argparse.SUPPRESS)
        super().add_arguments(parser)

    def check_installation(self, options: dict[str, object]) -> None:
        """A worker may start before its database does."""
        while True:
            try:
                return super().check_installation(options)
            except OperationalError as error:
                self.stderr.write(f"Waiting for the database ({error})")
                time.sleep(2)
            finally:
                connection.close()

    def handle(self, *, queue: str, jobs: int, spawned: bool, **options: object) -> None:
        if spawned:
            exit_with_parent()
            # Celery advises root to pass --uid, which `start` has no way to do.
            warnings.simplefilter("ignore", SecurityWarning)
        threading.Thread(target=sweep_forever, args=[queue], daemon=True).start()
        lanes.free = jobs
        threads = jobs + _THREADS_FOR_SHORT_JOBS.get(queue, 0)
        # Threads suffice: each job's work is done in a process of its own.
        app.worker_main(
            [
                *("--quiet", "worker", "--pool=threads", f"--concurrency={threads}"),
                *(f"--queues={queue}", f"--hostname={queue}@%h"),
                *("--without-gossip", "--without-mingle", "--without-heartbeat"),
            ]
        )
