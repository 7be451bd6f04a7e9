from uuid import UUID

import pandas as pd
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis import parse_spec
from analysis.overruled import overruled_answers
from analysis.registry import analyses_for
from behaviour.datasets import actions
from behaviour.datasets.models import Dataset, Reading, ReadingSummary
from behaviour.fits.actions import plan_fit, submit_fit
from behaviour.fits.models import Fit
from behaviour.labels.current import with_label_role
from behaviour.labels.records import can_be_labelled
from behaviour.projects.access import signed_in
from frontend.dashboards.contents import describe
from frontend.figures.sketch import draw_sketch
from frontend.figures.style import NARROWEST, USUAL_WIDTH, drawn_at, with_note
from frontend.forms.model_settings import ModelSettingsForm
from frontend.forms.questions import Question, question_of, questions_for
from frontend.forms.reading import ReadingForm
from frontend.forms.typed import OWN_TO_A_MODEL, typed_settings, with_typed, without
from frontend.forms.uploads import UploadForm
from frontend.views.findings import overview_of
from frontend.views.lists import page_of_fits
from frontend.views.progress import show_progress
from frontend.views.queries import selected, uuid_in
from tracks import InputError
from tracks.readers import READERS
from tracks.reading.homes import AUTO
from tracks.reading.options import parse_options


def show_dataset(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    dataset = _dataset(request, dataset_id)
    try:
        reading = _reading_shown(request, dataset)
    except Http404:
        messages.error(request, "That reading of the files was discarded. Check this one.")
        return _back_to(dataset, without(dict(request.GET.lists()), ["reading"]))
    context: dict[str, object] = {
        "dataset": dataset,
        "job": reading,
        "superseded": reading != dataset.reading,
        "summary": reading.summary,
        "can_be_labelled": reading.summary and can_be_labelled(reading.summary),
        "fits": page_of_fits(request, reading__dataset=dataset),
        "editable": dataset.project.editable_by(signed_in(request)),
        "form": UploadForm(),
    }
    # A reading that failed early has no preview, and is corrected from the last that had one.
    so_far = dataset.readings.filter(created__lte=reading.created)
    previewed = so_far.filter(preview__isnull=False).first()
    if reading.unfinished or previewed is None or previewed.preview is None:
        return render(request, "frontend/datasets/dataset.html", context)

    preview, sent = previewed.preview, request.POST or None
    summaries = so_far.filter(summary__isnull=False).values_list("summary", flat=True)
    kinds = (reading.summary or summaries.first() or {}).get("column_kinds", {})
    columns = ReadingForm(sent, preview, reading.options, kinds)
    labelled = reading.summary and with_label_role(dataset, reading.summary)
    settings = _settings_form(request, labelled) if labelled else None
    if not sent:
        columns.show_typed(request.GET)
    elif columns.is_valid():
        try:
            if response := _act(request, reading, columns, settings):
                return response
        except InputError as error:
            context["refusal"] = str(error)
    roles = {name: role for role, name in preview["roles"].items()}
    context |= {
        "columns": columns,
        "header": [(name, roles.get(name), kinds.get(name)) for name in preview["columns"]],
        "rows": preview["rows"],
    }
    if settings and labelled:
        context |= {
            "settings": settings,
            "questions": _with(questions_for(labelled), settings.question),
            "own_to_a_model": " ".join(OWN_TO_A_MODEL),
        }
    return render(request, "frontend/datasets/dataset.html", context, status=400 if sent else 200)


def _with(questions: list[Question], asked: Question) -> list[Question]:
    return questions if asked in questions else [*questions, asked]


def _reading_shown(request: HttpRequest, dataset: Dataset) -> Reading:
    """A form names the reading that it was made from, and a copied fit names its own."""
    for given in (request.POST, request.GET):
        if "reading" in given:
            return get_object_or_404(dataset.readings.all(), pk=uuid_in(given, "reading"))
    return dataset.reading


def _settings_form(request: HttpRequest, summary: ReadingSummary) -> ModelSettingsForm | None:
    """None where no analysis takes these data."""
    if not (offered := analyses_for(summary)):
        return None
    # A copied fit may be of an analysis whose question is not offered.
    questions = [*questions_for(summary), *map(question_of, offered)]
    by_names = {(it.analysis.name, it.name): it for it in questions}
    model, asked = request.GET.get("model", ""), request.GET.get("question", "")
    question = by_names.get((model, asked)) or by_names.get((model, model), questions[0])
    typed = typed_settings(request.GET, question.analysis.name)
    return ModelSettingsForm(request.POST or None, question, summary, typed)


def _act(
    request: HttpRequest, reading: Reading, columns: ReadingForm, settings: ModelSettingsForm | None
) -> HttpResponse | None:
    """Nothing is saved or fitted that the person has not yet seen. None if a setting is wrong."""
    user, wish = signed_in(request), request.POST.get("wish", "read")
    query = without(with_typed(request.GET, settings or []), (it.html_name for it in columns))
    if settings:
        query = without(query, [f"{settings.model}.{name}" for name in OWN_TO_A_MODEL])
    options = columns.options
    if wish == "homes":
        wish, options = "read", options.changed(home=options.home or (AUTO,))
    if wish == "read" or columns.has_changed() or not reading.summary:
        actions.read_again(user, reading.dataset, options, draft=True)
        if wish != "read":
            messages.info(request, f"Your changes are being applied. Check them, then {wish}.")
        query = without(query, ["reading"]) | {it.html_name: it.data for it in columns.set_aside()}
    elif wish != "fit" or not settings:
        actions.save_reading(user, reading)
        messages.success(request, "The dataset is saved.")
    elif settings.is_valid():
        return redirect("fit", _submit(request, reading, settings).pk)
    else:
        return None
    return _back_to(reading.dataset, query)


def _submit(request: HttpRequest, reading: Reading, settings: ModelSettingsForm) -> Fit:
    user, spec = signed_in(request), {"model": settings.model, **settings.given()}
    for complaint in overruled_answers(parse_spec(spec), actions.require_read(reading)):
        raise InputError(complaint)
    earlier = None
    if "earlier" in request.GET and settings.analysis.earlier != "never":
        fits = Fit.objects.visible_to(user)
        earlier = get_object_or_404(fits, pk=uuid_in(request.GET, "earlier"))
    return submit_fit(user, reading, spec, earlier)[0]


def _back_to(dataset: Dataset, query: dict[str, object]) -> HttpResponse:
    return redirect(reverse("dataset", args=[dataset.pk], query=query))


@require_POST
def show_plan(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    """The part of the page that follows a model's settings as they are changed."""
    reading = _reading_shown(request, _dataset(request, dataset_id))
    try:
        summary = with_label_role(reading.dataset, actions.require_read(reading))
        if (settings := _settings_form(request, summary)) is None:
            raise Http404
        if not settings.is_valid():
            raise InputError(" ".join(str(it) for own in settings.errors.values() for it in own))
        plan = plan_fit(reading, {"model": settings.model, **settings.given()})
        return render(request, "frontend/datasets/plan.html", {"plan": plan})
    except InputError as error:
        return render(request, "frontend/datasets/plan.html", {"refusal": str(error)})


@require_POST
def answer(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    """Reads again as one of the rivals that a reading's question offered."""
    reading = _reading_shown(request, _dataset(request, dataset_id))
    reading.dataset.project.require_editor(user := signed_in(request))
    rivals = {str(at): it for at, it in enumerate((reading.question or {}).get("rivals", []))}
    try:
        if (rival := rivals.get(request.POST.get("rival", ""))) is None:
            raise InputError("That is no answer to the question. Choose one of those shown.")
        actions.read_again(user, reading.dataset, parse_options(rival["options"]), draft=True)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("dataset", dataset_id)


@require_POST
def accept_criterion(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    """Reads again with one more bout criterion, which takes the place of its behaviour's last."""
    dataset, user = _dataset(request, dataset_id), signed_in(request)
    dataset.project.require_editor(user)
    options, new = dataset.reading.options, request.POST.get("criterion", "")
    others = [
        it
        for it in options.get("bout_criterion", [])
        if it.rpartition("=")[0] != new.rpartition("=")[0]
    ]
    try:
        chosen = parse_options(options | {"bout_criterion": [*others, new]})
        actions.read_again(user, dataset, chosen, draft=True)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("dataset", dataset_id)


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
    reading = _reading_shown(request, _dataset(request, dataset_id))
    if reading.summary is None or reading.summary["kind"] not in READERS:
        raise Http404
    with reading.open("sketch.parquet") as stream:
        rows = pd.read_parquet(stream)
    homes = pd.DataFrame(found) if (found := reading.summary.get("homes")) else None
    width = request.GET.get("width", "")
    with drawn_at(max(int(width[:4]), NARROWEST) if width.isdecimal() else USUAL_WIDTH):
        palette = reading.summary.get("palette", [])
        figure = with_note(draw_sketch(reading.summary["kind"], rows, palette, homes))
    return HttpResponse(figure.to_json(), content_type="application/json")


def explore(request: HttpRequest, dataset_id: UUID) -> HttpResponse:
    dataset = _dataset(request, dataset_id)
    findings = selected(request, overview_of(dataset.reading, {}))
    may_accept = findings.has("bout_criteria") and dataset.project.editable_by(signed_in(request))
    context = {
        **describe(findings),
        "criteria": findings.table("bout_criteria").to_dict("records") if may_accept else [],
        "files": [
            name for name in ("subjects", "subject_observations", "budget") if findings.has(name)
        ],
        "dataset": dataset,
        "base": reverse("api:dataset-detail", args=[dataset.pk]),
    }
    return render(request, "frontend/datasets/explore.html", context)


def _dataset(request: HttpRequest, dataset_id: UUID) -> Dataset:
    return get_object_or_404(Dataset.objects.visible_to(signed_in(request)), pk=dataset_id)
