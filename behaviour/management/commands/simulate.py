import json
from pathlib import Path

from django.core.management.base import CommandError, CommandParser

from analysis.core.wording import listed
from analysis.simulation import EXAMPLES, STUDIES
from behaviour.management.base import FileCommand


class Command(FileCommand):
    help = "Write a simulated study, like a paper's or a tutorial's, with its true parameters."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study", choices=list(STUDIES | EXAMPLES))
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
        parser.add_argument("--seed", type=int, default=1, metavar="N")
        parser.add_argument("--small", action="store_true", help="the first page's example")

    def handle(self, *, study: str, out: Path, seed: int, small: bool, **options: object) -> None:
        if seed < 0:
            raise CommandError("The seed cannot be negative.")
        if small and study not in EXAMPLES:
            raise CommandError(f"Only {listed(list(EXAMPLES))} come in a small size.")
        out.mkdir(parents=True, exist_ok=True)
        simulated = (EXAMPLES if small else EXAMPLES | STUDIES)[study](seed)
        simulated.table.to_csv(out / f"{study}.csv", index=False)
        truth = json.dumps(simulated.truth, indent=2)
        (out / f"{study}_truth.json").write_text(truth, encoding="utf-8")
        if simulated.sites:
            (out / "sites.geojson").write_text(json.dumps(simulated.sites), encoding="utf-8")
        self.stdout.write(f"Wrote {len(simulated.table):,} rows to {out / study}.csv")
