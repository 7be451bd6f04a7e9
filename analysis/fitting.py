"""From a dataset and a spec to a result. Importing this does not import PyMC."""

import time
from collections.abc import Mapping
from importlib.metadata import distributions
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from threadpoolctl import threadpool_limits

from analysis.core.findings import write_findings
from analysis.core.progress import PREPARING, Report, ignore
from analysis.core.results import Contents, Result
from analysis.models.budget.spec import BudgetSpec
from analysis.models.hidden_states.spec import ApplySpec, FlightSpec, MovementSpec
from analysis.models.survival.spec import SurvivalSpec
from analysis.overruled import overruled_answers
from analysis.rows_used import count_rows_used
from tracks import Dataset, InputError
from tracks.account import account, behaviours
from tracks.errors import describe_invalid

Spec = FlightSpec | MovementSpec | SurvivalSpec | BudgetSpec | ApplySpec
SPECS: dict[str, type[Spec]] = {
    "flight": FlightSpec,
    "movement": MovementSpec,
    "survival": SurvivalSpec,
    "budget": BudgetSpec,
    "apply": ApplySpec,
}
_RECORDED_LIBRARIES = ("ethostate", "pymc", "pytensor", "numba", "numpy", "scipy", "pandas")


def models_for(summary: Mapping[str, Any]) -> list[str]:
    """Those that suit a dataset, with the usual one first."""
    if summary["kind"] == "gps":
        hidden = ["flight", "movement"] if summary.get("suits_flight") else ["movement", "flight"]
        return [*hidden, "survival", "budget"]
    return ["budget"] if summary["layout"] == "scans" else ["survival", "budget"]


def parse_spec(settings: Mapping[str, Any]) -> Spec:
    """Validate a spec's JSON form, in which `model` names the analysis."""
    adapter: TypeAdapter[Spec] = TypeAdapter(Annotated[Spec, Field(discriminator="model")])
    try:
        return adapter.validate_python(settings)
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from error


def check(spec: Spec, outline: Mapping[str, Any], reuses: bool) -> None:
    """Refuse what can be refused without the data. It `reuses` a fit if one is given."""
    spec.check(outline)
    if isinstance(spec, ApplySpec) and not reuses:
        raise InputError("Name the finished flight or movement fit to apply.")
    if reuses and (isinstance(spec, FlightSpec | MovementSpec) or outline["kind"] != "gps"):
        raise InputError(
            "An earlier fit can only be applied to tracks, or decode them for survival or budget."
        )


def fit(
    dataset: Dataset,
    spec: Spec,
    report: Report = ignore,
    *,
    earlier: Mapping[str, Any] | None = None,
) -> Result:
    """Fit a model. Raises `InputError` where the data or the spec cannot support it.

    `earlier` is the `model` of a flight or movement result, which then decodes these tracks.
    """
    began = time.monotonic()
    check(spec, dataset.outline(), earlier is not None)
    report(PREPARING)
    import scipy.linalg  # noqa: F401  Its BLAS must be loaded to be limited.

    # The chains use the cores. BLAS threads would fight them, and vary the order of sums.
    with threadpool_limits(1):
        if isinstance(spec, FlightSpec | MovementSpec):
            from analysis.models.hidden_states.running import fit_hidden_states

            result = fit_hidden_states(dataset, spec, report)
        elif isinstance(spec, ApplySpec):
            from analysis.models.hidden_states.saved.reuse import apply_model

            result = apply_model(dataset, spec, earlier or {}, report)
        elif isinstance(spec, BudgetSpec):
            from analysis.models.budget.running import fit_budget

            result = fit_budget(dataset, spec, earlier, report)
        else:
            from analysis.models.survival.running import fit_survival

            result = fit_survival(dataset, spec, earlier, report)
    channel = getattr(spec, "channel", None)
    result.summary.update(
        seconds=round(time.monotonic() - began, 1),
        spec=spec.model_dump(mode="json"),
        reused_a_fit=earlier is not None,
        inputs=dataset.checksums,
        account=account(dataset) | {"used": count_rows_used(dataset, result, channel)},
        on_clock=dataset.on_clock,
        palette=behaviours(dataset) if dataset.kind == "ethogram" else result.summary["states"],
        versions=_versions(),
    )
    result.summary["notes"] = overruled_answers(spec, dataset.outline()) + result.summary["notes"]
    result.summary.update(write_findings(Contents.of(result)))
    return result


def _versions() -> dict[str, str]:
    """Ethostate has none where it runs from a folder, without being installed."""
    found = {name: next(iter(distributions(name=name)), None) for name in _RECORDED_LIBRARIES}
    return {name: library.version for name, library in found.items() if library}
