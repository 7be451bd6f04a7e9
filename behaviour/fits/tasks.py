"""Fits as jobs."""

import json
import math
from pathlib import Path

import pyarrow.parquet
from django.conf import settings

from analysis.core.results import KEPT_FILES, MODEL_FILE, opened_summary, to_records
from analysis.registry import outputs_of
from behaviour.celery import app
from behaviour.fits.models import Fit, ResultRow
from behaviour.jobs.running import Outcome, Request, Work
from tracks.storing import dataset_files

# Beside sampling, which has a limit of its own: preparing, compiling and summarising.
_ALLOWANCE_S = 30 * 60


@app.task(name=Fit.kind)
def run_fit() -> None:
    Work(Fit, _describe, collect_results).run()


def _describe(fit: Fit) -> Request:
    inputs = {name: fit.reading.stored_name(name) for name in dataset_files(fit.reading.files)}
    request = {"spec": fit.spec, "reuses": fit.reuses, "names": fit.earlier_names}
    if fit.earlier:
        had_area = bool((fit.earlier.summary or {}).get("area"))
        request["recorded"] = {"spec": fit.earlier.spec, "had_area": had_area}
    return Request(
        request,
        inputs | ({MODEL_FILE: fit.earlier.stored_name(MODEL_FILE)} if fit.earlier else {}),
        min(fit.spec.get("sampling_limit_s", math.inf) + _ALLOWANCE_S, settings.FIT_LIMIT_S),
    )


def collect_results(fit: Fit, folder: Path) -> Outcome:
    """What to store of a result that was saved in the folder."""
    files = [it for name in ("posterior.nc", MODEL_FILE, *KEPT_FILES) for it in folder.glob(name)]
    tables, rows = {}, []
    summary = opened_summary(json.loads((folder / "summary.json").read_text()))
    large = {table.name for table in outputs_of(summary["model"]).tables if table.large}
    for path in sorted(folder.glob("*.parquet")):
        in_file = path.stem in large
        with pyarrow.parquet.ParquetFile(path) as file:
            table = (file.schema_arrow.empty_table() if in_file else file.read()).to_pandas()
            count = file.metadata.num_rows
        tables[path.stem] = {
            "columns": list(table.columns),
            "types": [str(dtype) for dtype in table.dtypes],
            "rows": count,
            "in_file": in_file,
        }
        if in_file:
            files.append(path)
        else:
            rows += [
                ResultRow(fit=fit, table=path.stem, position=position, values=values)
                for position, values in enumerate(to_records(table))
            ]
    verdicts = {name: summary.get(name, "") for name in ("verdict", "suits_data")}
    return Outcome({"summary": summary, **verdicts, "tables": tables}, files, rows)
