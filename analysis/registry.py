"""The one list of analyses. Reading it imports no sampler."""

from collections.abc import Mapping

from pydantic import ValidationError

from analysis.core.record import Analysis, Outputs
from analysis.core.spec import Spec
from analysis.models.budget.record import BUDGET
from analysis.models.hidden_states.record import APPLY, FLIGHT, MOVEMENT
from analysis.models.observed import record as observed
from analysis.models.survival.record import SURVIVAL
from tracks import InputError
from tracks.errors import describe_invalid, quoted
from tracks.outline import Outline, holds

ANALYSES = {analysis.name: analysis for analysis in (FLIGHT, MOVEMENT, SURVIVAL, BUDGET, APPLY)}


def register(analysis: Analysis) -> None:
    """For one from outside these packages."""
    if ANALYSES.setdefault(analysis.name, analysis) is not analysis:
        raise ValueError(f"There is an analysis called '{analysis.name}' already.")


def analysis_named(name: object) -> Analysis:
    if not isinstance(name, str) or name not in ANALYSES:
        raise InputError(f"There is no model '{name}'. Choose among {quoted(ANALYSES, 40)}.")
    return ANALYSES[name]


def outputs_of(model: str) -> Outputs:
    """By the `model` in a result's summary."""
    return observed.OUTPUTS if model == observed.NAME else analysis_named(model).outputs


def accepts(analysis: Analysis, outline: Outline) -> bool:
    return any(holds(outline, part) for part in analysis.accepts)


def analyses_for(outline: Outline) -> list[Analysis]:
    """Those that are offered for a dataset, with the usual one first."""
    places = {it.name: it.place(outline) for it in ANALYSES.values() if accepts(it, outline)}
    offered = sorted((place, name) for name, place in places.items() if place is not None)
    return [ANALYSES[name] for _, name in offered]


def parse_spec(settings: Mapping[str, object]) -> Spec:
    """Validate a spec's JSON form, in which `model` names the analysis."""
    try:
        return analysis_named(settings.get("model")).spec.model_validate(settings)
    except ValidationError as error:
        raise InputError(describe_invalid(error)) from error
