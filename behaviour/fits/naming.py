"""Giving a finished fit's states other names, within the request.

The named results are stored under a new claim, as another attempt's would be. So stored files
still never change, and nothing that was cached from the old ones is found again.
"""

import shutil
import tempfile
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.functions import Now

from analysis.core.results import KEPT_FILES, MODEL_FILE, SEQUENCES_FILE, Result
from analysis.core.saved_models import read_saved_model
from analysis.models.hidden_states.naming.names import (
    has_own_states,
    naming_of,
    suggested_names,
    wanted_naming,
)
from analysis.models.hidden_states.naming.results import under_names
from behaviour.datasets.disk import require_room
from behaviour.fits.models import Fit, ResultRow
from behaviour.fits.tasks import collect_results
from behaviour.projects.models import User
from behaviour.storage import could_not_store, remove_folder, store_files
from tracks import InputError


class NamedState(NamedTuple):
    """One of the model's own states, with its present name."""

    state: str
    name: str
    suggested_name: str | None


def states_of(fit: Fit) -> list[NamedState]:
    """Those that can be named. A fit has none unless it is a finished one of flight or movement."""
    if fit.summary is None or not has_own_states(fit.results_summary()):
        return []
    suggested, names = suggested_names(fit.contents()), naming_of(fit.results_summary()).names
    return [NamedState(state, name, suggested.get(state)) for state, name in names.items()]


def can_merge(fit: Fit) -> bool:
    return SEQUENCES_FILE in fit.files


def name_fit_states(
    user: User, fit: Fit, names: Mapping[str, str], *, suggested: bool = False, reset: bool = False
) -> None:
    """As `analysis.name_states` does."""
    project = fit.reading.dataset.project
    project.require_editor(user)
    if fit.summary is None:
        raise InputError(f"The fit has no states to name: its status is {fit.status}.")
    naming = wanted_naming(fit.contents(), names, suggested=suggested, reset=reset)
    if naming == naming_of(fit.results_summary()):
        return
    require_room(project)
    stored = _stored_result(fit)
    # Otherwise, the rows that were read belong to a later naming than the files.
    if Fit.objects.filter(pk=fit.pk, claim=fit.claim).exists():
        _replace_results(fit, under_names(stored, naming))
    fit.refresh_from_db()
    if naming != naming_of(fit.results_summary()):
        raise InputError("Someone else named these states at the same moment. Look, and try again.")


def _stored_result(fit: Fit) -> Result:
    """Without its posterior, which keeps the model's own names."""

    def read(name: str) -> bytes:
        with fit.open(name) as stream:
            return stream.read()

    return Result(
        fit.results_summary(),
        {name: fit.table(name) for name in fit.tables},
        None,
        read_saved_model(read(MODEL_FILE)) if fit.reusable else None,
        {name: read(name) for name in KEPT_FILES if name in fit.files},
    )


def _replace_results(fit: Fit, result: Result) -> None:
    """Unless others have replaced them meanwhile."""
    unchanged, new = (
        Fit.objects.filter(pk=fit.pk, claim=fit.claim),
        Fit(id=fit.pk, claim=uuid.uuid4()),
    )
    # First, so that the sweeper also finds whatever a crash leaves behind.
    unchanged.update(replaced=Now())
    superseded = fit.superseded_folders()
    settings.SCRATCH_FOLDER.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=settings.SCRATCH_FOLDER) as scratch:
        folder = Path(scratch)
        if "posterior.nc" in fit.files:
            shutil.copy(default_storage.path(fit.stored_name("posterior.nc")), folder)
        try:
            result.save(folder)
            outcome = collect_results(fit, folder)
            stored = store_files(outcome.files, new.stored_name)
        except OSError as error:
            remove_folder(new.stored_name(""))
            raise could_not_store(error) from error
    with transaction.atomic():
        if ours := unchanged.update(claim=new.claim, replaced=Now(), **stored, **outcome.fields):
            fit.rows.all().delete()
            ResultRow.objects.bulk_create(outcome.rows, batch_size=2000)  # type: ignore[arg-type]
    for name in superseded if ours else [new.stored_name("")]:
        remove_folder(name)
