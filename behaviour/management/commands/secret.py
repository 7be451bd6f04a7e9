import secrets
from pathlib import Path

from django.core.management.base import CommandParser

from behaviour.management.base import FileCommand


class Command(FileCommand):
    help = "Write a random password to a file, unless it has one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *, file: Path, **options: object) -> None:
        file.touch(mode=0o600)
        if not file.read_bytes():
            file.write_text(secrets.token_hex(24), encoding="utf-8")
