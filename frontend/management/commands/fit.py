import argparse
import json
import textwrap
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

import analysis
from analysis.core.geopackages import geopackages_among
from analysis.core.geotiffs import RANGES_TIFF
from analysis.core.record import Analysis
from analysis.core.results import MODEL_FILE, opened_summary
from analysis.core.saved_models import Reusable, is_classifier, read_saved_model
from analysis.fitting import check, plan
from analysis.models.hidden_states.saved.choices import with_recorded_choices
from analysis.registry import ANALYSES
from analysis.sharing.withholding import without_places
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
from frontend.exports.archive import write_archive
from frontend.exports.journal import DOCUMENT, WORKBOOK
from frontend.exports.report import title_of, write_results
from frontend.management.terminal import shown_progress, write_answer
from frontend.templatetags.wording import duration
from tracks import Dataset
from tracks.importing import source_files
from tracks.reading.sources import EXTRAS


def _models() -> dict[str, Analysis]:
    return {name: it for name, it in ANALYSES.items() if it.earlier != "required"}


def _read_model(folder: Path, out: Path) -> Reusable:
    if out.exists() and out.samefile(folder):
        raise CommandError("That would overwrite the earlier fit. Choose another folder for --out.")
    try:
        saved = read_saved_model((folder / MODEL_FILE).read_bytes())
        if (
            is_classifier(saved)
            or "choices" in saved
            or not (path := folder / "summary.json").exists()
        ):
            return saved
        summary = opened_summary(json.loads(path.read_bytes()))
        return with_recorded_choices(saved, summary["spec"], had_area=bool(summary.get("area")))
    except (FileNotFoundError, NotADirectoryError, json.JSONDecodeError) as error:
        raise CommandError(
            f"{folder} is not the folder of a flight, movement or classifier fit."
        ) from error


class Command(FileCommand):
    help = "Fit a model to files, and write its tables, posterior and report to a folder."

    # The model that the arguments name, whose help is then its own.
    _named: Analysis | None = None

    def run_from_argv(self, argv: list[str]) -> None:
        self._named = next(map(_models().get, argv[2:3]), None)
        super().run_from_argv(argv)

    def add_arguments(self, parser: CommandParser) -> None:
        named, models = self._named, _models()
        parser.usage = f"%(prog)s {named.name if named else 'MODEL'} FILE... --out DIR [OPTIONS]"
        if named:
            parser.description = f"{named.title}. It {named.purpose}."
        else:
            parser.format_help = lambda: self._overview(parser)  # type: ignore[method-assign]
        parser.add_argument("model", choices=list(models), help=argparse.SUPPRESS)
        takes_states = named is None or named.earlier == "optional"
        about = "A flight, movement or classifier fit, to give the tracks their states."
        parser.add_argument(
            "--states-from",
            dest="earlier",
            type=Path,
            metavar="DIR",
            help=about if takes_states else argparse.SUPPRESS,
        )
        self._add_shared(parser, [*models.values(), *filter(None, [named])])

    def _overview(self, parser: CommandParser) -> str:
        models = [
            textwrap.fill(f"  {name:12}It {it.purpose}.", 80, subsequent_indent=" " * 14)
            for name, it in _models().items()
        ]
        closing = "For a model's options, run: ethostate fit MODEL --help\n"
        return "\n".join([parser.format_usage(), self.help, "", "MODEL:", *models, "", closing])

    def _add_shared(self, parser: CommandParser, models: list[Analysis]) -> None:
        """Every model's options are taken, so that a stray one is refused by name. The help has
        the last one's."""
        parser.add_argument(
            "--out", type=Path, required=True, metavar="DIR", help="the folder for the results"
        )
        parser.add_argument(
            "--zip",
            type=Path,
            metavar="FILE.zip",
            help="also write the inputs and results to one zip",
        )
        parser.add_argument(
            "--no-coordinates",
            action="store_true",
            help="write nothing that says where the animals were",
        )
        self._settings = {name: own for it in models for name, own in it.spec.settings().items()}
        hidden = set(self._settings) - set(models[-1].spec.settings())
        add_settings(parser.add_argument_group("model"), self._settings, hidden)
        add_read_arguments(parser, [part.kind for part in models[-1].accepts])

    def handle(self, *, model: str, out: Path, earlier: Path | None, **options: Any) -> None:
        chosen = given(options, self._settings)
        if foreign := [
            flag(name) for name in chosen if name not in ANALYSES[model].spec.settings()
        ]:
            raise CommandError(f"The {model} model has no {' or '.join(foreign)}. Leave it out.")
        spec = analysis.parse_spec({"model": model, **chosen})
        saved = _read_model(earlier, out) if earlier else None
        dataset = read_files(options)
        check(spec, dataset.outline(), saved is not None)
        for sentence in dataset.assumptions:
            self.stdout.write(sentence)
        for reason, count in dataset.dropped.items():
            self.stdout.write(f"Dropped {count:,} of {dataset.rows:,} rows: {reason}.")
        said = self._say_plan(dataset, spec, reuses=saved is not None)
        refuse_to_overwrite(options, filter(None, [options["zip"]]))
        if options["no_coordinates"] and any(out.glob("*")):
            raise CommandError(f"{out} may hold coordinates from before. Choose an empty folder.")
        # Before the fit, so that a folder that cannot be made costs no time.
        out.mkdir(parents=True, exist_ok=True)

        with shown_progress(self.stdout) as report:
            result = analysis.fit(dataset, spec, report, earlier=saved)
        if options["no_coordinates"]:
            result = without_places(result, dataset)
        packages = [out / f"{name}.gpkg" for name in geopackages_among(result.tables)]
        packages += [out / name for name in (RANGES_TIFF, WORKBOOK, DOCUMENT)]
        refuse_to_overwrite(options, [*packages, *(out / f"{name}.csv" for name in result.tables)])
        write_results(result, out)
        if options["zip"]:
            inputs = source_files(options["files"], **given(options, EXTRAS))
            others = [out / "posterior.nc"] if result.posterior is not None else []
            others += [out / MODEL_FILE] if result.model else []
            write_archive(
                options["zip"],
                title_of(result),
                Findings.of(result),
                inputs,
                others,
                coordinates=not options["no_coordinates"],
            )
        write_answer(self.stdout, result, said)
        self.stdout.write(f"The results are in {out}; start with report.html.")

    def _say_plan(self, dataset: Dataset, spec: analysis.Spec, *, reuses: bool) -> list[str]:
        planned = plan(dataset, spec, reuses=reuses)
        lines = [*planned["design"], *planned["warnings"]]
        if planned["formula"] not in (None, "1"):
            lines.append(f"The formula is {planned['formula']}")
        if "seconds" in planned:
            lines.append(f"It should take {duration(planned['seconds'])}.")
        for line in lines:
            self.stdout.write(line)
        return lines
