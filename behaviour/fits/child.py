"""Fits a model, in a process of its own."""

import importlib
from typing import Any

import analysis
from analysis.core.results import MODEL_FILE
from analysis.core.saved_models import is_classifier, read_saved_model
from analysis.models.hidden_states.naming.names import with_names
from analysis.models.hidden_states.saved.choices import with_recorded_choices
from analysis.sequences.naming import Naming
from behaviour.jobs.child import INPUTS, OUTPUTS, Tell, serve
from tracks import InputError, load_dataset

_USUAL_MODULES = (
    *(f"analysis.models.{name}.running" for name in ("hidden_states", "survival", "budget")),
    "h5netcdf",
)


def fit(request: dict[str, Any], tell: Tell) -> None:
    spec = analysis.parse_spec(request["spec"])
    dataset = load_dataset(lambda name: (INPUTS / name).open("rb"))
    if request["reuses"] and not (INPUTS / MODEL_FILE).exists():
        raise InputError("The earlier fit that this one builds on has been deleted.")
    earlier = read_saved_model((INPUTS / MODEL_FILE).read_bytes()) if request["reuses"] else None
    if earlier and not is_classifier(earlier):
        earlier = with_recorded_choices(earlier, **request["recorded"])
        earlier = with_names(earlier, Naming.from_pairs(request["names"]))
    result = analysis.fit(dataset, spec, lambda progress: tell(progress._asdict()), earlier=earlier)
    result.save(OUTPUTS)


def get_ready() -> None:
    from analysis.inference.kernels import start_numba

    for module in _USUAL_MODULES:
        importlib.import_module(module)
    start_numba()


if __name__ == "__main__":
    serve(fit, get_ready)
