"""The entry point of `ethostate` and `manage.py`."""

import argparse
import io
import os
import sys
from pathlib import Path

from django.core.management import execute_from_command_line

from behaviour import data_folder
from behaviour.command_help import COMMANDS, overview
from behaviour.processes import collect_garbage_rarely

_HELP = {"help", "--help", "-h"}
_NEED_NO_DATA_FOLDER = {*COMMANDS["Without a browser"], "secret"}


def main() -> None:
    collect_garbage_rarely()
    for stream in (sys.stdout, sys.stderr):
        # A letter that the output's encoding lacks is written as its code.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # The settings depend on --data, so it is read before Django sees the arguments.
    early = argparse.ArgumentParser("ethostate", add_help=False, allow_abbrev=False)
    early.add_argument("--data", type=Path)
    chosen, arguments = early.parse_known_args()
    if set(arguments) <= _HELP:
        print(overview())
        return
    if chosen.data:
        os.environ["ETHOSTATE_DATA"] = str(chosen.data)
    # Child processes run in other folders, where a relative path would point elsewhere.
    os.environ["ETHOSTATE_DATA"] = str(data_folder.location())
    os.environ["DJANGO_SETTINGS_MODULE"] = "behaviour.settings"
    if arguments[0] not in _NEED_NO_DATA_FOLDER and _HELP.isdisjoint(arguments):
        try:
            data_folder.create()
        except OSError as error:
            sys.exit(
                f"The data folder {data_folder.location()} cannot be used ({error.strerror}). "
                "Choose another with --data."
            )
    execute_from_command_line(["ethostate", *arguments])
