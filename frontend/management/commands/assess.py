from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from analysis import assess
from behaviour.management.base import FileCommand
from frontend.exports.folders import read_results, read_tables, replace_results
from frontend.management.terminal import write_answer

# These are large, and no band changes them. The report needs the second two, and so they wait.
_UNCHANGED, _DRAWN = ("fixes", "bouts"), ("states", "track")


class Command(FileCommand):
    help = "Change the height band or the sites in a fit's folder, with no new fit."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FIT_DIR")
        parser.add_argument(
            "--height-band", metavar="30-180", help='metres above ground, or "" for no band'
        )
        sites = parser.add_mutually_exclusive_group()
        sites.add_argument(
            "--area", type=Path, action="append", metavar="FILE", help="the new sites' polygons"
        )
        sites.add_argument(
            "--no-area", dest="area", action="store_const", const=[], help="count at no site"
        )
        parser.add_argument(
            "--flight", action="append", metavar="STATE", help="a state that counts as flight"
        )

    def handle(self, *, folder: Path, **options: Any) -> None:
        changes = [options[name] for name in ("height_band", "area", "flight")]
        if all(it is None for it in changes):
            raise CommandError("Give what to change: --height-band, --area or --flight.")
        result = assess(read_results(folder, _UNCHANGED + _DRAWN), *changes)
        lacking = [name for name in _DRAWN if name not in result.tables]
        result.tables.update(read_tables(folder, result.summary["model"], lacking))
        replace_results(result, folder, _UNCHANGED)
        write_answer(self.stdout, result)
        self.stdout.write(f"The results in {folder} are changed.")
