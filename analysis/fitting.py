"""From a dataset and a spec to a result. Importing this does not import PyMC."""

import time
from collections.abc import Mapping
from importlib.metadata import distributions
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from threadpoolctl import threadpool_limits

from analysis.budgets.spec import BudgetSpec
from analysis.movement.spec import FlightSpec
from analysis.progress import PREPARING, Report, ignore
from analysis.results import Result
from analysis.survival.spec import SurvivalSpec
from tracks import Dataset, InputError
from tracks.errors import describe_invalid

Spec = FlightSpec | SurvivalSpec | BudgetSpec
SPECS: dict[str, type[Spec]] = {
    "flight": FlightSpec,
    "survival": SurvivalSpec,
    "budget": BudgetSpec,
}
_RECORDED_LIBRARIES = {"ethostate", "pymc", "pytensor", "numba", "numpy", "scipy", "pandas"}


def models_for(outline: Mapping[str, Any]) -> list[str]:
    """Those that suit a dataset, with the usual one first."""
    if outline["layout"] == "scans":
        return ["budget"]
    return ["flight" if outline["kind"] == "gps" else "survival", "budget"]


def parse_spec(settings: Mapping[str, Any]) -> Spec:
    """Validate a spec's JSON form, in which `model` names the analysis."""
    adapter: TypeAdapter[Spec] = TypeAdapter(Annotated[Spec, Field(discriminator="model")])
    try:
        return adapter.validate_python(settings)
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from error


def fit(dataset: Dataset, spec: Spec, report: Report = ignore) -> Result:
    """Fit a model. Raises `InputError` where the data or the spec cannot support it."""
    began = time.monotonic()
    spec.check(dataset.outline())
    report(PREPARING)
    import scipy.linalg  # noqa: F401  Its BLAS must be loaded to be limited.

    # The chains use the cores. BLAS threads would fight them, and vary the order of sums.
    with threadpool_limits(1):
        if isinstance(spec, FlightSpec):
            from analysis.movement.flight import fit_flight

            result = fit_flight(dataset, spec, report)
        elif isinstance(spec, BudgetSpec):
            from analysis.budgets.comparison import fit_budget

            result = fit_budget(dataset, spec, report)
        else:
            from analysis.survival.multistate import fit_survival

            result = fit_survival(dataset, spec, report)
    result.summary.update(
        seconds=round(time.monotonic() - began, 1),
        spec=spec.model_dump(mode="json"),
        inputs=dataset.checksums,
        versions={
            library.name: library.version
            for library in distributions()
            if library.name in _RECORDED_LIBRARIES
        },
    )
    return result
