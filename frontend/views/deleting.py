from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from behaviour.datasets.models import Dataset
from behaviour.fits.deleting import count_losses, delete, require_right_to_delete
from behaviour.fits.models import Fit
from behaviour.projects.access import signed_in
from behaviour.projects.models import Project
from behaviour.projects.repeats import once

_MODELS: dict[str, Any] = {"project": Project, "dataset": Dataset, "fit": Fit}


@once
def confirm(request: HttpRequest, pk: UUID, kind: str) -> HttpResponse:
    user = signed_in(request)
    thing = get_object_or_404(_MODELS[kind].objects.visible_to(user), pk=pk)
    require_right_to_delete(user, thing)
    if request.method != "POST":
        context = {"kind": kind, "thing": thing, "losses": count_losses(thing)}
        return render(request, "frontend/projects/delete.html", context)
    delete(user, thing)
    messages.success(request, f"The {kind} is deleted.")
    if kind == "fit":
        return redirect("dataset", thing.reading.dataset_id)
    return redirect("project", thing.project_id) if kind == "dataset" else redirect("projects")
