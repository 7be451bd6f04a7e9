from collections.abc import Mapping
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import Case, When
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from analysis import parse_spec
from behaviour.content_policy import allow_images_from
from behaviour.fits.actions import cancel_fit, fit_again, rename_fit, submit_fit
from behaviour.fits.assessing import assess_fit, can_assess
from behaviour.fits.models import Fit
from behaviour.fits.naming import can_merge, name_fit_states, states_of
from behaviour.jobs.models import Status
from behaviour.projects.access import signed_in
from frontend.dashboards import side_by_side
from frontend.dashboards.contents import describe
from frontend.dashboards.parts import Section
from frontend.dashboards.shared.playback import can_be_played, frames_of, player_of
from frontend.dashboards.shared.stretches import stretches
from frontend.forms.assessment import AssessmentForm
from frontend.forms.follow_ups import FollowUpForm
from frontend.forms.names import NameForm
from frontend.forms.state_names import StateNamesForm
from frontend.templatetags.fits import heading
from frontend.views.findings import findings_of
from frontend.views.progress import show_progress
from frontend.views.queries import selected, uuid_in
from tracks import InputError

_MOST_OFFERED = 30


def show_fit(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    return _show(request, _fit(request, fit_id))


def _show(
    request: HttpRequest, fit: Fit, refused: Mapping[str, forms.Form] | None = None
) -> HttpResponse:
    dataset, user = fit.reading.dataset, signed_in(request)
    others = (
        Fit.objects.visible_to(user)
        .filter(reading__dataset__project=dataset.project, status=Status.DONE)
        .order_by(Case(When(reading__dataset=dataset, then=0), default=1), "-created")
    )
    context = {
        "job": fit,
        "dataset": dataset,
        "editable": dataset.project.editable_by(user),
        "follow_up": FollowUpForm(None, fit) if fit.reusable else None,
        "others": others.exclude(pk=fit.pk).defer("summary", "tables", "files")[:_MOST_OFFERED],
        "base": reverse("api:fit-detail", args=[fit.pk]),
        "has_tiles": bool(settings.TILES_URL) and "track" in fit.tables,
    }
    try:
        if not fit.applies_another:
            context["copy_url"] = reverse("dataset", args=[dataset.pk], query=_as_typed(fit))
        if not fit.summary:
            return render(request, "frontend/fits/fit.html", context)
        findings = selected(request, findings_of(fit, {"tiles": request.GET.get("tiles", "")}))
        if states := states_of(fit):
            context["state_names"] = StateNamesForm(None, states)
            context["can_merge"] = can_merge(fit)
        if can_assess(fit):
            context["assessment"] = AssessmentForm(None, None, fit)
        context.update(refused or {})
    except InputError as error:
        return render(request, "frontend/fits/fit.html", {**context, "unreadable": str(error)})
    shown = describe(findings)
    if any(part.section is Section.TRACKS for part in shown["parts"]):
        context["player"] = player_of(findings)
    response = render(request, "frontend/fits/fit.html", {**context, **shown})
    if findings.tiles_url:
        allow_images_from(findings.tiles_url, response)
    return response


def _as_typed(fit: Fit) -> dict[str, object]:
    changed = parse_spec(fit.chosen_settings).model_dump(mode="json", exclude_defaults=True)
    # A copy takes today's labels.
    changed.pop("stretches", None)
    typed = {"model": fit.spec["model"], "reading": fit.reading_id, **changed}
    if fit.reuses:
        # If the earlier fit has been deleted, a finished one has its own copy of that model.
        typed["earlier"] = fit.earlier_id or fit.pk
    return typed


def show_side_by_side(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    fits = [_fit(request, fit_id), _fit(request, uuid_in(request.GET, "other"))]
    try:
        both = [findings_of(fit, {}) for fit in fits]
    except InputError as error:
        messages.error(request, str(error))
        return redirect("fit", fit_id)
    sides = []
    for fit, findings in zip(fits, both, strict=True):
        shown = describe(findings)
        charts = [it for it in shown["charts"] if it.chart.name in side_by_side.CHARTS]
        base = reverse("api:fit-detail", args=[fit.pk])
        sides.append({**shown, "job": fit, "base": base, "charts": charts})
    names = [f"{side}: {heading(fit)}" for side, fit in zip(("Left", "Right"), fits, strict=True)]
    context = {"sides": sides, "tables": list(side_by_side.tables(names, both))}
    return render(request, "frontend/fits/side_by_side.html", context)


@require_POST
def rename(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    fit = _fit(request, fit_id)
    form = NameForm(request.POST)
    form.fields["name"].required = False
    if form.is_valid():
        rename_fit(signed_in(request), fit, form.cleaned_data["name"])
    else:
        messages.error(request, " ".join(map(str, form.errors["name"])))
    return redirect("fit", fit_id)


def name_states(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    """Names that are refused are shown again as they were typed."""
    user, fit, wish = signed_in(request), _fit(request, fit_id), request.POST.get("wish")
    if request.method != "POST":
        return redirect("fit", fit_id)
    fit.reading.dataset.project.require_editor(user)
    try:
        form = StateNamesForm(request.POST, states_of(fit))
    except InputError:
        return redirect("fit", fit_id)  # Its page says why it cannot be read.
    try:
        if form.is_valid():
            names = {} if wish else form.names()
            name_fit_states(user, fit, names, suggested=wish == "suggested", reset=wish == "reset")
            # The empty fragment takes the place of the form's, so that the findings come first.
            return redirect(reverse("fit", args=[fit_id], fragment=""))
    except InputError as error:
        form.add_error(None, str(error))
    return _show(request, fit, {"state_names": form})


def assess(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    user, fit = signed_in(request), _fit(request, fit_id)
    if request.method != "POST":
        return redirect("fit", fit_id)
    fit.reading.dataset.project.require_editor(user)
    if not can_assess(fit):
        return redirect("fit", fit_id)
    form = AssessmentForm(request.POST, request.FILES, fit)
    try:
        if form.is_valid():
            assess_fit(user, fit, form.changes())
            return redirect(reverse("fit", args=[fit_id], fragment=""))
    except InputError as error:
        form.add_error(None, str(error))
    return _show(request, fit, {"assessment": form})


def send_playback(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    findings = selected(request, findings_of(_fit(request, fit_id), {}))
    offered = stretches(findings) if can_be_played(findings) else []
    by_place = {str(at): it for at, it in enumerate(offered)}
    if (stretch := by_place.get(request.GET.get("choice", "0"))) is None:
        raise Http404("There is no such stretch.")
    frames = frames_of(findings, stretch.steps(findings))
    return HttpResponse(frames.to_json(orient="records"), content_type="application/json")


def show_fit_progress(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    return show_progress(request, _fit(request, fit_id))


@require_POST
def cancel(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    cancel_fit(signed_in(request), _fit(request, fit_id))
    return redirect("fit", fit_id)


@require_POST
def again(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    try:
        return redirect("fit", fit_again(signed_in(request), _fit(request, fit_id))[0].pk)
    except InputError as error:
        messages.error(request, str(error))
    return redirect("fit", fit_id)


@require_POST
def follow_up(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    user, fit = signed_in(request), _fit(request, fit_id)
    fit.reading.dataset.project.require_editor(user)
    try:
        if (form := FollowUpForm(request.POST, fit)).is_valid():
            return redirect("fit", submit_fit(user, *form.submission())[0].pk)
        messages.error(request, " ".join(str(it) for own in form.errors.values() for it in own))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("fit", fit_id)


def _fit(request: HttpRequest, fit_id: UUID) -> Fit:
    return get_object_or_404(Fit.objects.visible_to(signed_in(request)), pk=fit_id)
