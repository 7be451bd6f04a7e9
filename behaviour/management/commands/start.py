import contextlib
import signal
import subprocess
import threading
import time
from typing import Any

import filelock
import waitress.server
from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.urls import reverse

from behaviour.celery import app
from behaviour.jobs.models import Worker
from behaviour.jobs.sweeping import queue_names, sweep
from behaviour.keeping.serving import PairedHandler
from behaviour.management.base import add_data_argument
from behaviour.processes import end_tree, spawn
from behaviour.projects.credentials import first_user, sign_in_path
from behaviour.request_limit import MAX_REQUEST_BYTES
from tracks import InputError


class Command(BaseCommand):
    help = "Run the web server and the workers on this machine, until Ctrl-C."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--port", type=int, default=8000, metavar="N", help="0 for any free one"
        )
        add_data_argument(parser)

    def handle(self, *, port: int, **options: object) -> None:
        # A shell starts background jobs with SIGINT ignored, so that is set as well.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.default_int_handler)
        try:
            with (
                contextlib.suppress(KeyboardInterrupt),
                filelock.FileLock(settings.DATA_FOLDER / "start.lock", timeout=0),
            ):
                self._serve(port)
        except filelock.Timeout as error:
            raise CommandError(
                f"Ethostate is already running on {settings.DATA_FOLDER}. Use that one (ethostate "
                "link prints a way in), stop it, or choose another folder with --data."
            ) from error

    def _serve(self, port: int) -> None:
        server = _listen(port)
        _prepare()
        workers = {}
        try:
            for queue in queue_names():
                workers[queue] = _start_worker(queue)
            threading.Thread(target=server.run, daemon=True).start()
            self.stdout.write(
                f"Ethostate is running, with your data in {settings.DATA_FOLDER}\n"
                + _way_in(f"http://127.0.0.1:{server.effective_port}")
            )
            self.stdout.flush()
            connection.close()
            while True:
                time.sleep(2)
                for queue, worker in workers.items():
                    if worker.poll() is not None:
                        self.stderr.write(f"The worker for {queue} stopped, and is started again.")
                        workers[queue] = _start_worker(queue)
        finally:
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            for worker in workers.values():
                end_tree(worker)


def _listen(port: int) -> Any:
    try:
        return waitress.server.create_server(
            PairedHandler(),
            host="127.0.0.1",
            port=port,
            threads=24,  # A download holds one while a worker builds its file.
            max_request_body_size=MAX_REQUEST_BYTES,
        )
    except (OSError, ValueError) as error:
        raise CommandError(
            f"Port {port} cannot be used ({error}). Choose another with --port."
        ) from error


def _prepare() -> None:
    call_command("upgrade")
    if not settings.REDIS_URL:
        # This broker never deletes a message. Its tables are made here, or the workers would race.
        settings.BROKER_FILE.unlink(missing_ok=True)
        with app.connection_for_write() as broker:
            for queue in queue_names():
                app.amqp.queues[queue].declare(channel=broker.default_channel)
        # Nobody else has this broker, so whatever was under way has stopped.
        Worker.objects.all().delete()
        sweep(lease_s=0)


def _way_in(address: str) -> str:
    try:
        advice, path = "Open this link to sign in", sign_in_path(first_user())
    except InputError as error:
        advice, path = f"{error}\nSign in here with your password", reverse("sign_in")
    return f"{advice}, and press Ctrl-C here to stop:\n\n    {address}{path}\n\n"


def _start_worker(queue: str) -> subprocess.Popen[bytes]:
    arguments = ("worker", queue, "--spawned")
    return spawn("behaviour", *arguments, folder=settings.DATA_FOLDER, capture=False)
