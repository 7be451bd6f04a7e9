import json
from typing import Any

from django.core.management.base import CommandParser

from behaviour.management.base import FileCommand, add_read_arguments, read_files
from tracks.errors import quoted


class Command(FileCommand):
    help = "Show what is read from files, what is dropped and what is assumed."

    def add_arguments(self, parser: CommandParser) -> None:
        add_read_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, **options: Any) -> None:
        summary = read_files(options).summary()
        self.stdout.write(json.dumps(summary, indent=2) if options["json"] else _describe(summary))


def _describe(summary: dict[str, Any]) -> str:
    kind = "GPS tracks" if summary["kind"] == "gps" else "An ethogram"
    lines = [f"{kind}: {summary['kept']:,} of {summary['rows']:,} rows are used."]
    lines += [f"  dropped {count:,}: {reason}" for reason, count in summary["dropped"].items()]
    lines.append(f"Animals ({len(summary['animals'])}): {quoted(summary['animals'])}")
    if "first" in summary:
        lines.append(f"From {summary['first']} to {summary['last']}")
    lines += ["Columns:", *(f"  {role}: {name}" for role, name in summary["columns"].items())]
    if summary["assumptions"]:
        lines += ["Assumed:", *(f"  {sentence}" for sentence in summary["assumptions"])]
    return "\n".join(lines)
