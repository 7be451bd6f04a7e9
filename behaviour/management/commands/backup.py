from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from behaviour.keeping.backups import back_up
from behaviour.keeping.inventory import REMEDY
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Write all accounts, uploads and results to one zip. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("zip", type=Path, metavar="FILE.zip")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        if (path := options["zip"]).exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        count, damage = back_up(path)
        self.stdout.write(f"Wrote the database and {count:,} files to {path}")
        # No failure, or a script would not go on to copy the backup to safety.
        if damage:
            heading = "These are damaged, and are not in the backup:"
            self.stderr.write("\n".join([heading, *damage, REMEDY]))
