"""Builds a stored fit's report or other large download, in a process of its own."""

from pathlib import Path

import django
import pandas as pd

from analysis.core.csv_files import write_csv
from analysis.core.geopackages import write_geopackage
from analysis.core.geotiffs import write_geotiff
from analysis.core.results import MODEL_FILE, Result
from analysis.core.saved_models import read_saved_model
from analysis.sharing.withholding import is_shareable, without_places
from behaviour.exports.requests import ExportRequest
from behaviour.jobs.child import OUTPUTS, Tell, serve
from behaviour.stored_tables import from_records
from frontend.dashboards.parts import Findings
from frontend.exports.archive import write_archive
from frontend.exports.journal import DOCUMENT, WORKBOOK
from frontend.exports.report import journal_files, render_report
from tracks import load_dataset
from tracks.reading.sources import SourceFile

_POSTERIOR = "posterior.nc"
_MAP_WRITERS = {".gpkg": write_geopackage, ".tif": write_geotiff}


def export(request: ExportRequest, tell: Tell) -> None:
    OUTPUTS.mkdir()
    target, paths = OUTPUTS / request["name"], request["results"]
    if write_map := _MAP_WRITERS.get(target.suffix):
        write_map(lambda name: pd.read_parquet(paths[f"{name}.parquet"]), target)
        return
    if target.suffix == ".csv":
        write_csv(pd.read_parquet(paths[f"{target.stem}.parquet"]), target)
        return
    django.setup()
    result = _stored_result(request)
    others = [Path(paths[name]) for name in (_POSTERIOR, MODEL_FILE) if name in paths]
    if not request["coordinates"]:
        dataset = load_dataset(lambda name: Path(request["dataset"][name]).open("rb"))  # noqa: SIM115
        result = without_places(result, dataset)
        if result.summary["withheld_columns"]:
            others = []
    findings = Findings.of(result)
    if target.suffix == ".html":
        target.write_text(render_report(request["title"], findings), encoding="utf-8")
        return
    if target.name in (WORKBOOK, DOCUMENT):
        target.write_bytes(journal_files(request["title"], findings)[target.name])
        return
    inputs = [
        SourceFile(it["name"], Path(it["path"]), it["batch"], it["purpose"])
        for it in request["uploads"]
    ]
    write_archive(
        target, request["title"], findings, inputs, others, coordinates=request["coordinates"]
    )


def _stored_result(request: ExportRequest) -> Result:
    """Without its posterior, which goes into a zip as it is."""
    paths, tables = request["results"], {}
    for name, layout in request["layouts"].items():
        if not layout["in_file"]:
            tables[name] = from_records(request["records"][name], layout)
        elif request["coordinates"] or is_shareable(request["summary"], name):
            tables[name] = pd.read_parquet(paths[f"{name}.parquet"])
    model = read_saved_model(Path(paths[MODEL_FILE]).read_bytes()) if MODEL_FILE in paths else None
    return Result(request["summary"], tables, None, model)


if __name__ == "__main__":
    serve(export, django.setup)
