from django.core.management.base import CommandParser

from behaviour.keeping.pairing import upgrade_and_pair
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Create the database, or bring it up to this version. SQLite's is copied first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--adopt",
            action="store_true",
            help="take this folder as the database's own, whatever files it lacks",
        )
        super().add_arguments(parser)

    def check_installation(self, options: dict[str, object]) -> None:
        """Upgrading does."""

    def handle(self, *, adopt: bool, **options: object) -> None:
        if copy := upgrade_and_pair(adopt=adopt):
            self.stdout.write(f"The database was upgraded. It is kept as it was in {copy}")
