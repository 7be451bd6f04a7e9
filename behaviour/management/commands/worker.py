import argparse
import threading
import time
import warnings

from celery.exceptions import SecurityWarning
from django.conf import settings
from django.core.management.base import CommandParser
from django.db import OperationalError, connection

from analysis.core.cores import count_cores
from behaviour.celery import app
from behaviour.fits.models import Fit
from behaviour.jobs.lanes import lanes
from behaviour.jobs.standby import standby
from behaviour.jobs.sweeping import job_models, queue_names, sweep_forever
from behaviour.management.base import DataCommand
from behaviour.processes import exit_with_parent, give_way, spawn

_THREADS_FOR_SHORT_JOBS = {"readings": 3}
# Each takes up to a gigabyte.
_MOST_REHEARSING = 2
_POLLING_S = 0.1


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
        for model in job_models():
            if model.queue == queue:
                standby.keep(model.child)
        if queue == Fit.queue and settings.REHEARSES:
            for _ in range(min(count_cores(), _MOST_REHEARSING)):
                threading.Thread(target=_rehearse, daemon=True).start()
        if not settings.REDIS_URL:
            # Given as a transport option, this would be passed on to SQLAlchemy.
            app.connection().get_transport_cls().polling_interval = _POLLING_S  # type: ignore[attr-defined]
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


def _rehearse() -> None:
    with spawn("behaviour.fits.rehearsing", folder=settings.DATA_FOLDER, capture=False) as child:
        give_way(child, to_jobs=True)
        child.wait()
