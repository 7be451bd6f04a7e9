from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from behaviour.keeping.backups import back_up
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Write all accounts, uploads and results to one zip. The server may keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("zip", type=Path, metavar="FILE.zip")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        if (path := options["zip"]).exists():
            raise CommandError(f"{path} exists already. Choose another name.")
        self.stdout.write(f"Wrote the database and {back_up(path):,} files to {path}")
