"""What the commands share."""

import argparse
import re
import sys
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from pydantic.fields import FieldInfo

import tracks
from behaviour.keeping.pairing import require_ready
from behaviour.projects.credentials import first_user
from behaviour.projects.models import User
from tracks.importing import source_files
from tracks.reading.options import parse_options
from tracks.reading.sources import EXTRAS
from tracks.settings import applies_to, choices_of


class _StoreOnce(argparse.Action):
    """argparse would keep the last of two values, and ignore the first."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if getattr(namespace, self.dest) not in (self.default, values):
            parser.error(f"{option_string} takes one value, and was given two")
        setattr(namespace, self.dest, values)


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


class DataCommand(FileCommand):
    """Works on an installation's database and files, once they are known to belong together."""

    def add_arguments(self, parser: CommandParser) -> None:
        add_data_argument(parser)

    def execute(self, *arguments: Any, **options: Any) -> Any:
        try:
            self.check_installation(options)
            return super().execute(*arguments, **options)
        except tracks.InputError as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(f"The database cannot be used: {error}") from error

    def check_installation(self, options: dict[str, object]) -> None:
        require_ready()


def add_data_argument(parser: CommandParser) -> None:
    """For the help only: `command_line` takes it before the settings are loaded."""
    parser.add_argument("--data", metavar="DIR", help="the folder that holds your data")


def add_user_argument(parser: CommandParser) -> None:
    parser.add_argument("--user", metavar="NAME", help="by default, the first user")


def chosen_user(name: str | None) -> User:
    if name is None:
        return first_user()
    user = User.objects.filter(username=name).first()
    if user is None:
        raise CommandError(f"There is no user '{name}'. Check the spelling.")
    if not user.is_active:
        raise CommandError(
            f"The account '{name}' is inactive. An administrator can make it active again. If "
            "there is none, see ethostate administrator --help"
        )
    return user


def add_settings(group: Any, settings: dict[str, FieldInfo], hidden: Collection[str] = ()) -> None:
    """An option for each field. Values stay text: their model is what checks them."""
    for name, field in settings.items():
        kind: dict[str, Any] = {"metavar": "|".join(choices_of(field)) or _placeholder(name, field)}
        if field.annotation is bool:
            kind = {"action": "store_true"}
        elif field.default == ():
            kind["action"] = "append"
        title = str(field.title) if str(field.title).endswith("?") else f"{field.title}."
        words = argparse.SUPPRESS if name in hidden else f"{title} {field.description}"
        group.add_argument(flag(name), dest=name, default=None, help=words, **kind)


def _placeholder(name: str, field: FieldInfo) -> str:
    if name.endswith("_s"):
        return "TIME"
    if name == "treatment" or name.endswith("_by"):
        return "COLUMN"
    return "NUMBER" if {int, float} & {field.annotation, *get_args(field.annotation)} else "TEXT"


def flag(setting: str) -> str:
    return "--" + setting.removesuffix("_s").replace("_", "-")


def given(options: dict[str, Any], settings: Iterable[str]) -> dict[str, Any]:
    return {name: options[name] for name in settings if options[name] is not None}


def add_read_arguments(parser: CommandParser, kinds: Collection[str] | None = None) -> None:
    """The help has those for some `kinds` of data, or else all."""
    parser.register("action", None, _StoreOnce)
    # Before Python 3.14, a value such as -5.73,-16.01 would be taken for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    group = parser.add_argument_group("reading; repeat an option to give several")
    group.add_argument(
        "--column",
        action="append",
        type=_role,
        default=[],
        metavar="ROLE=NAME",
        help="Which column holds what, such as animal=tag or time=date_gmt.",
    )
    group.add_argument("--animals", type=Path, metavar="FILE", help="A sheet of covariates.")
    group.add_argument("--dem", type=Path, metavar="FILE", help="A GeoTIFF of elevations.")
    group.add_argument(
        "--area", type=Path, action="append", metavar="FILE", help="Sites to count the time in."
    )
    group.add_argument(
        "--layer",
        type=Path,
        action="append",
        metavar="FILE",
        help="A GeoTIFF or polygons, such as of depth or habitat, to sample at the fixes.",
    )
    group.add_argument(
        "--labels", type=Path, metavar="FILE", help="An ethogram that labels the data by time."
    )
    settings = tracks.ReadOptions.settings()
    hidden = [
        name
        for name, field in settings.items()
        if kinds is not None and not any(applies_to(field, kind) for kind in kinds)
    ]
    add_settings(group, settings, hidden)


def read_files(options: dict[str, Any]) -> tracks.Dataset:
    if len(dict(options["column"])) < len(set(options["column"])):
        raise CommandError("--column gives one role to two columns. Choose one.")
    choices = given(options, tracks.ReadOptions.settings()) | {"columns": dict(options["column"])}
    return tracks.read(*options["files"], options=parse_options(choices), **given(options, EXTRAS))


def refuse_to_overwrite(options: dict[str, Any], targets: Iterable[Path]) -> None:
    inputs = [file.path for file in source_files(options["files"], **given(options, EXTRAS))]
    for target in targets:
        if target.exists() and any(map(target.samefile, inputs)):
            raise CommandError(f"That would overwrite the input {target}. Choose another place.")


def _role(text: str) -> tuple[str, str]:
    role, equals, name = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"write ROLE=NAME, such as time={text}")
    return role.strip(), name
