import socket

from django.core.management.base import CommandError, CommandParser

from behaviour.jobs.models import Worker
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Fail unless this machine has a live worker for the queue."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue")
        super().add_arguments(parser)

    def handle(self, *, queue: str, **options: object) -> None:
        if not Worker.alive().filter(queue=queue, host=socket.gethostname()).exists():
            raise CommandError(f"No worker for {queue} is alive here.")
