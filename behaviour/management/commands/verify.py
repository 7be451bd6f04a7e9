from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from behaviour.keeping.backups import read_manifest
from behaviour.keeping.inventory import REMEDY, damaged_files, incomplete_fits, stored_files
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Check every stored file against its checksum, or those in a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("zip", type=Path, nargs="?", metavar="FILE.zip")
        super().add_arguments(parser)

    def check_installation(self, options: dict[str, object]) -> None:
        if not options["zip"]:
            super().check_installation(options)

    def handle(self, **options: Any) -> None:
        if options["zip"]:
            manifest = read_manifest(options["zip"])
            files, damage = manifest["checksums"], manifest["damage"]
            heading = "The backup can be restored, but lacks these, which were damaged already:"
        else:
            files = stored_files()
            damage = [*damaged_files(files).values(), *incomplete_fits()]
            heading = "These are damaged:"
        if damage:
            raise CommandError("\n".join([heading, *damage, REMEDY]))
        self.stdout.write(f"All {len(files):,} files are whole.")
