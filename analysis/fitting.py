"""From a dataset and a spec to a plan or a result. Importing this does not import PyMC."""

import time
from importlib.metadata import distributions
from typing import get_type_hints

from pydantic import TypeAdapter
from threadpoolctl import threadpool_limits

from analysis.core.findings import write_findings
from analysis.core.forecasts import forecasting
from analysis.core.progress import PREPARING, Report, ignore
from analysis.core.record import Outputs, Preview
from analysis.core.results import Contents, Result
from analysis.core.saved_models import Reusable, is_classifier
from analysis.core.spec import Spec
from analysis.core.summaries import RowAccount
from analysis.core.tables import UndeclaredError, check_tables
from analysis.models.hidden_states.naming.names import has_own_states, saved_naming
from analysis.models.hidden_states.naming.results import under_names
from analysis.overruled import overruled_answers
from analysis.registry import accepts, analyses_for, analysis_named, outputs_of
from analysis.rows_used import count_rows_used
from tracks import Dataset, InputError
from tracks.account import account
from tracks.errors import quoted
from tracks.ethograms.summary import behaviours
from tracks.outline import Outline, holds
from tracks.parts import Acceleration, Bouts, Fixes
from tracks.readers import reader_for

_RECORDED_LIBRARIES = ("ethostate", "pymc", "pytensor", "numba", "numpy", "scipy", "pandas")


def check(spec: Spec, outline: Outline, reuses: bool) -> None:
    """Refuse what can be refused without the data. It `reuses` a fit if one is given."""
    analysis = analysis_named(spec.model)
    if not accepts(analysis, outline):
        needed = " or ".join(reader_for(part.kind).title for part in analysis.accepts)
        others = [it.name for it in analyses_for(outline)]
        advice = (
            f"For these data, fit {quoted(others)}." if others else "No model takes these data."
        )
        raise InputError(f"The {analysis.name} model needs {needed}. {advice}")
    spec.check(outline)
    if analysis.earlier == "required" and not reuses:
        raise InputError("Name the finished flight, movement or classifier fit to apply.")
    if analysis.earlier == "optional" and not reuses and outline["kind"] == Acceleration.kind:
        raise InputError(
            "Acceleration gets its states from a classifier. Fit one, and go on from it "
            "(--states-from DIR)."
        )
    if reuses and (analysis.earlier == "never" or holds(outline, Bouts)):
        raise InputError(
            "An earlier fit can only be applied to tracks, or decode them for survival or budget."
        )


def plan(dataset: Dataset, spec: Spec, *, reuses: bool = False) -> Preview:
    """The study's design in plain words, the formula and any warnings, with nothing fitted."""
    check(spec, outline := dataset.outline(), reuses)
    planned = analysis_named(spec.model).plan(dataset, spec)
    return {**planned, "warnings": [*overruled_answers(spec, outline), *planned["warnings"]]}


def fit(
    dataset: Dataset, spec: Spec, report: Report = ignore, *, earlier: Reusable | None = None
) -> Result:
    """Fit a model. Raises `InputError` where the data or the spec cannot support it.

    `earlier` is the `model` of a flight, movement or classifier result, which gives the states.
    """
    began, analysis = time.monotonic(), analysis_named(spec.model)
    check(spec, dataset.outline(), earlier is not None)
    if earlier and not is_classifier(earlier) and not dataset.has(Fixes):
        raise InputError("A flight or movement fit needs GPS tracks, and these data have none.")
    import scipy.linalg  # noqa: F401  Its BLAS must be loaded to be limited.

    # The chains use the cores. BLAS threads would fight them, and vary the order of sums.
    with threadpool_limits(1), forecasting(report, len(dataset.table)) as report_on:
        report_on(PREPARING)
        result = analysis.run(dataset, spec, earlier, report_on)
    summary = result.summary
    summary.setdefault("model", analysis.name)
    summary.setdefault("states", [])
    summary["notes"] = overruled_answers(spec, dataset.outline()) + summary.get("notes", [])
    rows: RowAccount = {**account(dataset), "used": count_rows_used(dataset, spec, result)}
    summary.update(
        {
            "seconds": round(time.monotonic() - began, 1),
            "spec": spec.model_dump(mode="json"),
            "reused_a_fit": earlier is not None,
            "inputs": dataset.checksums,
            "account": rows,
            "on_clock": dataset.on_clock,
            "palette": behaviours(dataset) if dataset.has(Bouts) else summary["states"],
            "versions": _versions(),
        }
    )
    if dataset.on_clock:
        summary["clock"] = dataset.clock_summary()
    # An applied model's result is of that model.
    outputs = outputs_of(summary["model"])
    summary.update(write_findings(Contents.of(result), outputs))
    if earlier and has_own_states(summary) and (naming := saved_naming(earlier)):
        result = under_names(result, naming)
    check_result(result, outputs)
    return result


def check_result(result: Result, outputs: Outputs) -> None:
    """Pages, the manual and the API's schema rely on what an analysis declares."""
    check_tables(result.tables, outputs.tables)
    if undeclared := set(result.summary) - set(get_type_hints(outputs.summary)):
        raise UndeclaredError(f"The summary's {quoted(sorted(undeclared))} is not declared.")
    TypeAdapter(outputs.summary).validate_python(result.summary)


def _versions() -> dict[str, str]:
    """Ethostate has none where it runs from a folder, without being installed."""
    found = {name: next(iter(distributions(name=name)), None) for name in _RECORDED_LIBRARIES}
    return {name: library.version for name, library in found.items() if library}
