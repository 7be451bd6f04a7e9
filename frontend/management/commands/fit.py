import time
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

import analysis
from analysis.fitting import SPECS
from analysis.progress import Progress
from behaviour.management.base import FileCommand, add_read_arguments, read_files
from frontend.charts import Findings
from frontend.report import render_report
from frontend.templatetags.wording import time_left

_SETTINGS = {name: field for spec in SPECS.values() for name, field in spec.settings().items()}
_FLAGS = {"step_s": "--step", "sampling_limit_s": "--sampling-limit"}
_REMIND_EVERY_S = 15


def _flag(setting: str) -> str:
    return _FLAGS.get(setting, "--" + setting.replace("_", "-"))


class Command(FileCommand):
    help = "Fit a model to files, and write its tables, posterior and report to a folder."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", choices=list(SPECS))
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
        add_read_arguments(parser)
        group = parser.add_argument_group("model")
        for name, field in _SETTINGS.items():
            kind: Any = {"action": "store_true"} if field.annotation is bool else {"metavar": "X"}
            group.add_argument(_flag(name), dest=name, default=None, help=field.description, **kind)

    def handle(self, *, model: str, out: Path, **options: Any) -> None:
        given = {name: options[name] for name in _SETTINGS if options[name] is not None}
        if foreign := [_flag(name) for name in given if name not in SPECS[model].settings()]:
            raise CommandError(f"The {model} model has no {' or '.join(foreign)}. Leave it out.")
        spec = analysis.parse_spec({"model": model, **given})
        dataset = read_files(options)
        spec.check(dataset.kind, list(dataset.covariates.columns))
        for reason, count in dataset.dropped.items():
            self.stdout.write(f"Dropped {count:,} of {dataset.rows:,} rows: {reason}.")
        # Before the fit, so that a folder that cannot be made costs no time.
        out.mkdir(parents=True, exist_ok=True)

        self._shown = ("", 0.0)
        result = analysis.fit(dataset, spec, self._show)
        name = ", ".join(dataset.checksums)
        report = render_report(name, Findings(result.summary, result.tables.__getitem__))
        for target in (out / f"{table}.csv" for table in result.tables):
            if target.exists() and any(target.samefile(path) for path in options["files"]):
                raise CommandError(f"The results would overwrite {target}. Choose another --out.")
        result.export(out)
        (out / "report.html").write_text(report, encoding="utf-8")
        summary = result.summary
        for line in [*summary["notes"], f"Verdict: {summary['verdict']}.", *summary["reasons"]]:
            self.stdout.write(line)
        self.stdout.write(f"The results are in {out}; start with report.html.")

    def _show(self, progress: Progress) -> None:
        stage, when = self._shown
        if progress.stage != stage or time.monotonic() - when > _REMIND_EVERY_S:
            left = "" if progress.seconds_left is None else f": {time_left(progress.seconds_left)}"
            self.stdout.write(f"{progress.fraction:4.0%} {progress.stage}{left}")
            self.stdout.flush()
            self._shown = (progress.stage, time.monotonic())
