"""Asking for an export, and waiting for it."""

import time
from typing import IO

from django.http import Http404

from behaviour.exports.models import Export
from behaviour.fits.models import STANDING, Fit
from behaviour.jobs.models import Status
from behaviour.jobs.publishing import publish
from tracks import InputError

_LOOK_EVERY_S = 0.1
# A worker that has just been started needs a moment to say so.
_PATIENCE_WITHOUT_WORKER_S = 20


class UnavailableError(Exception):
    """The server cannot do it now, through no fault of the request."""


def open_export(fit: Fit, name: str, *, coordinates: bool) -> IO[bytes]:
    """Waits until a worker has built the file. Whoever asks meanwhile gets the same one."""
    fit.results_summary()
    export, created = Export.objects.filter(status__in=STANDING).get_or_create(
        fit=fit, name=name, coordinates=coordinates, title=fit.title, fit_claim=fit.claim
    )
    if created:
        publish(export)
    began = time.monotonic()
    while export.unfinished:
        if time.monotonic() - began > _PATIENCE_WITHOUT_WORKER_S and export.lacks_worker:
            raise UnavailableError(
                f"No worker for readings is alive to build {name}. Start Ethostate again, or tell "
                "the server's administrator."
            )
        time.sleep(_LOOK_EVERY_S)
        try:
            export.refresh_from_db()
        except Export.DoesNotExist as error:
            raise Http404("The fit has been deleted.") from error
    if export.status == Status.FAILED:
        raise InputError(export.message)
    if export.status != Status.DONE:
        raise UnavailableError(export.message)
    return export.open(name)
