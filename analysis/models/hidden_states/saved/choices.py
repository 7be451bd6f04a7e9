"""What a fit was asked to report, which goes with its saved model to other tracks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from analysis.models.hidden_states.base_specs import Reporting
from analysis.models.hidden_states.spec import OWN_COLUMNS, HiddenSpec
from analysis.regression.formulas import column_aliases
from tracks import Dataset
from tracks.errors import quoted

_REPORTING = ("height_band", "match_label", "budget_by")
_SAVED = (*_REPORTING, "switching_by", "anchor")


@dataclass(frozen=True)
class Choices:
    """Budgets are also given by the `treatments`. `anchored` steps are held to their labels."""

    reporting: Reporting
    treatments: tuple[str, ...] = ()
    anchored: bool = False
    notes: list[str] = field(default_factory=list)


def choices_to_save(dataset: Dataset, spec: HiddenSpec) -> dict[str, Any]:
    """Under their names in the spec. The area is a place, so only the fact of it is saved."""
    return spec.model_dump(mode="json", include={*_SAVED}) | {"had_area": bool(dataset.area)}


def with_recorded_choices(
    saved: Mapping[str, Any], spec: Mapping[str, Any], *, had_area: bool
) -> dict[str, Any]:
    """A model from version 0.1.0 holds no choices, but its fit's summary does."""
    recorded = {name: spec[name] for name in _SAVED if name in spec}
    return {"choices": recorded | {"had_area": had_area}, **saved}


def with_new_choices(saved: Mapping[str, Any], spec: Reporting) -> dict[str, Any]:
    """The saved model, with those of its choices replaced that the spec makes anew."""
    given = spec.model_dump(mode="json", include={*_REPORTING}, exclude_defaults=True)
    return {**saved, "choices": saved.get("choices", {}) | given} if given else dict(saved)


def choices_for(dataset: Dataset, saved: Mapping[str, Any], seed: int) -> Choices:
    """Those of the saved model that these tracks allow, with a note on each of the others."""
    chosen, outline, notes = saved.get("choices", {}), dataset.outline(), []

    band = chosen.get("height_band")
    if band and not (outline["has_ground"] and "altitude" in dataset.roles):
        notes.append(
            f"The fit's height band, {band}, is not counted. That needs altitudes and the ground's "
            "elevation (--dem FILE, or --download-terrain)."
        )
        band = None
    if chosen.get("had_area") and not dataset.area:
        notes.append(
            "The fit's area is not counted, because it belongs to the fit's own files. Give it "
            "with these tracks too (--area FILE)."
        )

    matches, anchored = chosen.get("match_label", ()), chosen.get("anchor", False)
    if (matches or anchored) and "label" not in dataset.roles:
        notes.append(
            "The fit used labels, and these tracks have none. If a column holds them, choose it "
            "(--column label=NAME)."
        )
        matches, anchored = (), False

    known = {*outline["covariates"], *column_aliases(outline), *OWN_COLUMNS}
    columns = chosen.get("budget_by", ())
    if lacking := [name for name in columns if name not in known]:
        notes.append(f"The fit gave budgets by {quoted(lacking)}, which these tracks lack.")
    by = tuple(name for name in columns if name in known)

    reporting = Reporting(height_band=band, match_label=matches, budget_by=by, seed=seed)
    return Choices(reporting, tuple(chosen.get("switching_by", ())), anchored, notes)
