from typing import Any
from uuid import UUID

import pandas as pd
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis.fitting import models_for
from behaviour.datasets import actions
from behaviour.datasets.models import Dataset
from behaviour.fits.actions import plan_fit, submit_fit
from behaviour.fits.models import Fit
from behaviour.projects.access import signed_in
from frontend.dashboards.contents import describe
from frontend.figures.sketch import draw_bouts, draw_fixes
from frontend.forms.model_settings import TITLES, ModelSettingsForm
from frontend.forms.reading import ReadingForm
from frontend.forms.uploads import UploadForm
from frontend.views.findings import overview_of
from frontend.views.lists import page_of_fits
from frontend.views.progress import show_progress
from frontend.views.queries import usable_query, uuid_in
from tracks import InputError


def show_dataset(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    dataset = _dataset(request, dataset_id)
    reading = dataset.reading
    context: dict[str, Any] = {
        "dataset": dataset,
        "job": reading,
        "summary": reading.summary,
        "fits": page_of_fits(request, reading__dataset=dataset),
        "editable": dataset.project.editable_by(signed_in(request)),
        "form": UploadForm(),
    }
    # A reading that failed early has no preview, and is corrected from the last that had one.
    previewed = dataset.readings.filter(preview__isnull=False).first()
    if reading.unfinished or previewed is None or previewed.preview is None:
        return render(request, "frontend/dataset.html", context)

    preview, sent = previewed.preview, request.POST or None
    summaries = dataset.readings.filter(summary__isnull=False).values_list("summary", flat=True)
    kinds = (reading.summary or summaries.first() or {}).get("column_kinds", {})
    columns = ReadingForm(sent, preview, reading.options, kinds)
    outline = reading.summary or {"kind": preview["kind"], "layout": ""}
    models = models_for(outline)
    model = _chosen_model(request, outline)
    initial = {name: "\n".join(values) for name, values in request.GET.lists()}
    settings = ModelSettingsForm(sent, model, outline, initial)
    if columns.is_valid() and settings.is_valid():
        try:
            return _act(request, dataset, columns, settings)
        except InputError as error:
            settings.add_error(None, str(error))
    roles = {name: role for role, name in preview["roles"].items()}
    context |= {
        "columns": columns,
        "settings": settings,
        "models": [(name, TITLES[name][0]) for name in models],
        "purpose": TITLES[model][1],
        "header": [(name, roles.get(name), kinds.get(name)) for name in preview["columns"]],
        "rows": preview["rows"],
    }
    status = 400 if columns.errors or settings.errors else 200
    return render(request, "frontend/dataset.html", context, status=status)


def _chosen_model(request: HttpRequest, outline: dict[str, Any]) -> str:
    models = models_for(outline)
    return request.GET["model"] if request.GET.get("model") in models else models[0]


def _act(
    request: HttpRequest, dataset: Dataset, columns: ReadingForm, settings: ModelSettingsForm
) -> HttpResponse:
    """Nothing is saved or fitted that the person has not yet seen."""
    user, wish = signed_in(request), request.POST.get("wish", "read")
    if wish == "read" or columns.has_changed():
        actions.read_again(user, dataset, columns.options, draft=True)
        if wish != "read":
            messages.info(request, f"Your changes are being applied. Check them, then {wish}.")
    elif wish == "fit":
        spec = {"model": settings.model, **settings.given()}
        earlier = None
        if "earlier" in request.GET:
            earlier = get_object_or_404(
                Fit.objects.visible_to(user), pk=uuid_in(request.GET, "earlier")
            )
        return redirect("fit", submit_fit(user, dataset.reading, spec, earlier)[0].pk)
    else:
        actions.save_reading(user, dataset.reading)
        messages.success(request, "The dataset is saved.")
    chosen = {name: request.GET[name] for name in ("model", "earlier") if name in request.GET}
    return redirect(reverse("dataset", args=[dataset.pk], query=chosen | settings.given()))


@require_POST
def show_plan(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    """The part of the page that follows a model's settings as they are changed."""
    reading = _dataset(request, dataset_id).reading
    try:
        summary = actions.require_read(reading)
        settings = ModelSettingsForm(request.POST, _chosen_model(request, summary), summary, {})
        settings.is_valid()
        plan = plan_fit(reading, {"model": settings.model, **settings.given()})
        return render(request, "frontend/plan.html", {"plan": plan})
    except InputError as error:
        return render(request, "frontend/plan.html", {"refusal": str(error)})


@require_POST
def add_files(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    dataset, files = _dataset(request, dataset_id), request.FILES
    try:
        user = signed_in(request)
        actions.add_files(user, dataset, files.getlist("file"), extras=files, draft=True)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("dataset", dataset_id)


@require_POST
def discard(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    dataset = _dataset(request, dataset_id)
    if actions.discard_unsaved(signed_in(request), dataset):
        return redirect("dataset", dataset_id)
    return redirect("project", dataset.project_id)


def show_reading_progress(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    return show_progress(request, _dataset(request, dataset_id).reading)


def send_sketch(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    reading = _dataset(request, dataset_id).reading
    if reading.summary is None:
        raise Http404
    with reading.open("sketch.parquet") as stream:
        rows = pd.read_parquet(stream)
    figure = (
        draw_fixes(rows)
        if reading.summary["kind"] == "gps"
        else draw_bouts(rows, reading.summary["palette"])
    )
    return HttpResponse(figure.to_json(), content_type="application/json")


def explore(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    dataset = _dataset(request, dataset_id)
    context = describe(overview_of(dataset.reading, usable_query(request)))
    context |= {"dataset": dataset, "base": reverse("api:dataset-detail", args=[dataset.pk])}
    return render(request, "frontend/explore.html", context)


def _dataset(request: HttpRequest, dataset_id: UUID) -> Dataset:
    return get_object_or_404(Dataset.objects.visible_to(signed_in(request)), pk=dataset_id)
