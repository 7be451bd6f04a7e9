"""What people do to fits, whether by page or by API."""

import hashlib
from collections.abc import Mapping
from typing import Any

from analysis import SurvivalSpec, parse_spec
from analysis.fitting import models_for
from behaviour.datasets.actions import require_read, save_reading
from behaviour.datasets.models import Reading
from behaviour.fits.models import STANDING, Fit
from behaviour.jobs.publishing import publish
from behaviour.projects.models import User
from tracks import Dataset, InputError

_MOST_ROWS_TO_PLAN = 1_000_000


def submit_fit(user: User, reading: Reading, settings: Mapping[str, Any]) -> tuple[Fit, bool]:
    """The fit, and whether it is new.

    `settings` is a spec's JSON form. Without `model`, it is the usual one for the data.
    """
    reading.dataset.project.require_editor(user)
    summary = require_read(reading)
    spec = parse_spec({"model": models_for(summary)[0], **settings})
    spec.check(summary)
    save_reading(user, reading)
    fit, created = Fit.objects.filter(status__in=STANDING).get_or_create(
        reading=reading,
        fingerprint=hashlib.sha256(spec.model_dump_json().encode()).hexdigest(),
        defaults={"created_by": user, "spec": spec.model_dump(mode="json")},
    )
    if created:
        publish(fit)
    return fit, created


def plan_fit(reading: Reading, settings: Mapping[str, Any]) -> dict[str, Any]:
    """A survival fit's formula, warnings, priors and time, worked out within the request."""
    from analysis.survival.planning import make_plan  # It imports SciPy, which few requests need.

    spec = parse_spec({"model": "survival", **settings})
    if not isinstance(spec, SurvivalSpec):
        raise InputError("Only survival fits can be planned.")
    if require_read(reading)["rows"] > _MOST_ROWS_TO_PLAN:
        raise InputError(
            "These data are too large for a preview. The fit itself gives its warnings."
        )
    return make_plan(Dataset.load(reading.open), spec).describe()


def cancel_fit(user: User, fit: Fit) -> None:
    fit.reading.dataset.project.require_editor(user)
    fit.cancel()
