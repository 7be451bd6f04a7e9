from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from behaviour.keeping.backups import restore
from behaviour.keeping.inventory import REMEDY
from behaviour.keeping.pairing import database_name
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Fill an empty installation from a backup, of a laptop or of a server."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("zip", type=Path, metavar="FILE.zip")
        super().add_arguments(parser)

    def check_installation(self, options: dict[str, object]) -> None:
        """Restoring does, since it may have to create one."""

    def handle(self, **options: Any) -> None:
        damage = restore(options["zip"])
        self.stdout.write(
            f"Restored to {database_name()} and the folder {settings.DATA_FOLDER}\n"
            "Jobs that were under way will start again."
        )
        if damage:
            heading = "These were damaged when the backup was taken, and are not restored:"
            self.stderr.write("\n".join([heading, *damage, REMEDY]))
