import time
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

import analysis
from analysis.fitting import SPECS
from analysis.progress import Progress
from behaviour.management.base import (
    FileCommand,
    add_read_arguments,
    add_settings,
    flag,
    given,
    read_files,
    refuse_to_overwrite,
)
from frontend.dashboards.parts import Findings
from frontend.report import render_report
from frontend.templatetags.wording import duration
from tracks import Dataset

_SETTINGS = {
    name: field for spec in reversed(SPECS.values()) for name, field in spec.settings().items()
}
_REMIND_EVERY_S = 15


class Command(FileCommand):
    help = "Fit a model to files, and write its tables, posterior and report to a folder."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", choices=list(SPECS))
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
        add_read_arguments(parser)
        add_settings(parser.add_argument_group("model"), _SETTINGS)

    def handle(self, *, model: str, out: Path, **options: Any) -> None:
        chosen = given(options, _SETTINGS)
        if foreign := [flag(name) for name in chosen if name not in SPECS[model].settings()]:
            raise CommandError(f"The {model} model has no {' or '.join(foreign)}. Leave it out.")
        spec = analysis.parse_spec({"model": model, **chosen})
        dataset = read_files(options)
        spec.check(dataset.outline())
        for sentence in dataset.assumptions:
            self.stdout.write(sentence)
        for reason, count in dataset.dropped.items():
            self.stdout.write(f"Dropped {count:,} of {dataset.rows:,} rows: {reason}.")
        said = self._say_plan(dataset, spec) if isinstance(spec, analysis.SurvivalSpec) else []
        # Before the fit, so that a folder that cannot be made costs no time.
        out.mkdir(parents=True, exist_ok=True)

        self._shown = ("", 0.0)
        result = analysis.fit(dataset, spec, self._show)
        name = ", ".join(dataset.checksums)
        report = render_report(
            name, Findings(result.summary, result.tables.__getitem__, list(result.tables))
        )
        refuse_to_overwrite(
            options, [out / "fixes.gpkg", *(out / f"{table}.csv" for table in result.tables)]
        )
        result.export(out)
        (out / "report.html").write_text(report, encoding="utf-8")
        summary = result.summary
        notes = [note for note in summary["notes"] if note not in said]
        for line in [*notes, f"Verdict: {summary['verdict']}.", *summary["reasons"]]:
            self.stdout.write(line)
        self.stdout.write(f"The results are in {out}; start with report.html.")

    def _say_plan(self, dataset: Dataset, spec: analysis.SurvivalSpec) -> list[str]:
        from analysis.survival.planning import make_plan

        plan = make_plan(dataset, spec).describe()
        lines = [f"The formula is {plan['formula']}", *plan["warnings"]]
        self.stdout.write("\n".join([*lines, f"It should take {duration(plan['seconds'])}."]))
        return lines

    def _show(self, progress: Progress) -> None:
        stage, when = self._shown
        if progress.stage != stage or time.monotonic() - when > _REMIND_EVERY_S:
            left = (
                "" if progress.seconds_left is None else f": {duration(progress.seconds_left)} left"
            )
            self.stdout.write(f"{progress.fraction:4.0%} {progress.stage}{left}")
            self.stdout.flush()
            self._shown = (progress.stage, time.monotonic())
