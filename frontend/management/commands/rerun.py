import tempfile
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

import analysis
from behaviour.management.base import FileCommand
from frontend.archive import Archive
from frontend.report import write_results
from tracks.errors import quoted
from tracks.importing import read_files
from tracks.options import parse_options


class Command(FileCommand):
    help = "Run a fit again from its zip, and check that the tables come out the same."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("zip", type=Path, metavar="FILE.zip")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
        parser.add_argument(
            "--input",
            type=Path,
            action="append",
            default=[],
            metavar="FILE",
            help="one that the zip leaves out",
        )

    def handle(self, *, out: Path, **options: Any) -> None:
        archive = Archive(options["zip"])
        if any(out.glob("*")):
            raise CommandError(f"{out} is not empty. Choose another folder.")
        out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as folder:
            files = list(archive.inputs(Path(folder), options["input"]))
            dataset = read_files(files, parse_options(archive.study["options"]))
        self.stdout.write("Fitting again, which takes as long as it did.")
        result = analysis.fit(
            dataset, analysis.parse_spec(archive.study["spec"]), earlier=archive.earlier_model()
        )
        write_results(result, out)
        same = archive.compare(result)
        if differing := [name for name in same if not same[name]]:
            old, new = archive.study["versions"], result.summary["versions"]
            changed = ", ".join(
                f"{name}=={old[name]}" for name in old if old[name] != new.get(name)
            )
            cause = (
                f"The zip was made with {changed}."
                if changed
                else "Another kind of processor rounds otherwise."
            )
            raise CommandError(
                f"These tables differ, if only as two seeds would: {quoted(differing, 40)}. {cause}"
            )
        self.stdout.write(f"All {len(same)} tables are the same. The results are in {out}.")
