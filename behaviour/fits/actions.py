"""What people do to fits, whether by page or by API."""

from collections.abc import Mapping
from typing import Any

from analysis import parse_spec
from analysis.fitting import models_for
from behaviour.datasets.actions import require_read, save_reading
from behaviour.datasets.models import Reading
from behaviour.fits.models import Fit
from behaviour.jobs.publishing import publish
from behaviour.projects.models import User


def submit_fit(user: User, reading: Reading, settings: Mapping[str, Any]) -> Fit:
    """`settings` is a spec's JSON form. Without `model`, it is the usual one for the data."""
    reading.dataset.project.require_editor(user)
    summary = require_read(reading)
    spec = parse_spec({"model": models_for(summary)[0], **settings})
    spec.check(summary)
    save_reading(user, reading)
    fit = Fit.objects.create(reading=reading, created_by=user, spec=spec.model_dump(mode="json"))
    publish(fit)
    return fit


def cancel_fit(user: User, fit: Fit) -> None:
    fit.reading.dataset.project.require_editor(user)
    fit.cancel()
