from typing import Any

from behaviour.keeping.schema import upgrade
from behaviour.management.base import DataCommand


class Command(DataCommand):
    help = "Create the database, or bring it up to this version. SQLite's is copied first."

    def handle(self, **options: Any) -> None:
        if copy := upgrade():
            self.stdout.write(f"The database was upgraded. It is kept as it was in {copy}")
