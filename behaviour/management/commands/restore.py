from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from behaviour.keeping.backups import restore
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Fill an empty installation from a backup, of a laptop or of a server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("zip", type=Path, metavar="FILE.zip")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        restore(options["zip"])
        self.stdout.write("Restored. Jobs that were under way will start again.")
