from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from behaviour.keeping.backups import read_manifest
from behaviour.keeping.inventory import find_damage, stored_files
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Check every stored file against its checksum, or those in a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("zip", type=Path, nargs="?", metavar="FILE.zip")
        super().add_arguments(parser)

    def handle(self, **options: Any) -> None:
        if options["zip"]:
            files = read_manifest(options["zip"])["checksums"]
        elif damage := list(find_damage(files := stored_files())):
            raise CommandError("\n".join([*damage, "Restore a backup, or delete what is damaged."]))
        self.stdout.write(f"All {len(files):,} files are whole.")
