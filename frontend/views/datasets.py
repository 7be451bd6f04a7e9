from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from analysis.fitting import DEFAULT_MODELS
from behaviour.datasets.actions import read_again
from behaviour.datasets.models import Dataset
from behaviour.fits.actions import submit_fit
from behaviour.fits.models import Fit
from behaviour.projects.access import signed_in
from frontend.forms.model_settings import ModelSettingsForm
from frontend.forms.reading import ReadingForm
from frontend.views.progress import show_progress
from tracks import InputError


def show_dataset(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    user = signed_in(request)
    dataset = get_object_or_404(Dataset.objects.visible_to(user), pk=dataset_id)
    reading = dataset.reading
    context: dict[str, Any] = {
        "dataset": dataset,
        "job": reading,
        "fits": Fit.objects.filter(reading__dataset=dataset),
        "editable": dataset.project.editable_by(user),
    }
    # A reading that failed early has no preview, and is corrected from the last that had one.
    previewed = dataset.readings.filter(preview__isnull=False).first()
    if reading.unfinished or previewed is None or previewed.preview is None:
        return render(request, "frontend/dataset.html", context)

    preview, sent = previewed.preview, request.POST or None
    columns = ReadingForm(sent, preview, reading.options)
    settings = ModelSettingsForm(sent, DEFAULT_MODELS[preview["kind"]], request.GET.dict())
    if columns.is_valid() and settings.is_valid():
        if columns.has_changed() or "fit" not in request.POST:
            read_again(user, dataset, columns.options)
            if "fit" in request.POST:
                messages.info(request, "The file is read again with your changes. Check, then fit.")
            return redirect(reverse("dataset", args=[dataset.pk], query=settings.given()))
        try:
            return redirect("fit", submit_fit(user, reading, settings.given()).pk)
        except InputError as error:
            settings.add_error(None, str(error))
    roles = {name: role for role, name in preview["roles"].items()}
    context |= {
        "columns": columns,
        "settings": settings,
        "header": [(name, roles.get(name)) for name in preview["columns"]],
        "rows": preview["rows"],
    }
    status = 400 if columns.errors or settings.errors else 200
    return render(request, "frontend/dataset.html", context, status=status)


def show_reading_progress(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    dataset = get_object_or_404(Dataset.objects.visible_to(signed_in(request)), pk=dataset_id)
    return show_progress(request, dataset.reading)
