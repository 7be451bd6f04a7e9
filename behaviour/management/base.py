"""What the commands share."""

import argparse
import sys
from pathlib import Path
from typing import Any, get_args

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

import tracks
from behaviour.projects.credentials import first_user
from behaviour.projects.models import User
from tracks.options import TimeUnit, parse_options


class FileCommand(BaseCommand):
    """Needs no server, database or data folder, and refuses bad input without a traceback."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--version", "--verbosity", "--settings", "--pythonpath"}
    suppressed_base_arguments |= {"--traceback", "--no-color", "--force-color"}

    def execute(self, *arguments: Any, **options: Any) -> Any:
        try:
            return super().execute(*arguments, **options)
        except tracks.InputError as error:
            raise CommandError(error) from error
        except OSError as error:
            raise CommandError(f"{error}. Check the path, its permissions and the disk.") from error
        except KeyboardInterrupt:
            sys.exit(130)


def add_data_argument(parser: CommandParser) -> None:
    """For the help only: `command_line` takes it before the settings are loaded."""
    parser.add_argument("--data", metavar="DIR", help="the folder that holds your data")


def add_user_argument(parser: CommandParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="by default, the first user")


def chosen_user(name: str | None) -> User:
    if User._meta.db_table not in connection.introspection.table_names():
        raise CommandError(
            f"Ethostate has not yet run with its data in {settings.DATA_FOLDER}. Start it first, "
            "or name the right folder with --data."
        )
    if name is None:
        return first_user()
    if user := User.objects.filter(username=name, is_active=True).first():
        return user
    raise CommandError(f"There is no user '{name}'. Check the spelling.")


def add_read_arguments(parser: CommandParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    read = parser.add_argument_group("reading, only where the guess is wrong or missing")
    read.add_argument("--column", action="append", type=_role, default=[], metavar="ROLE=NAME")
    read.add_argument("--kind", choices=["gps", "ethogram"])
    read.add_argument("--time-unit", choices=get_args(TimeUnit))
    read.add_argument("--date-order", choices=["dmy", "mdy"])
    read.add_argument("--decimal-mark", choices=["point", "comma"])
    read.add_argument("--timezone", metavar="ZONE", help="of times that name none; by default UTC")
    read.add_argument("--crs", help="of projected coordinates, such as EPSG:32632")


def read_files(options: dict[str, Any]) -> tracks.Dataset:
    chosen = {name: options.get(name) for name in tracks.ReadOptions.model_fields}
    chosen["columns"] = dict(options["column"])
    given = {name: value for name, value in chosen.items() if value is not None}
    return tracks.read(*options["files"], options=parse_options(given))


def _role(text: str) -> tuple[str, str]:
    role, equals, name = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write ROLE=NAME, such as time={text}")
    return role.strip(), name
