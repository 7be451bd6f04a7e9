from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from behaviour.fits.actions import cancel_fit, submit_fit
from behaviour.fits.models import Fit
from behaviour.projects.access import signed_in
from frontend.dashboards.contents import describe
from frontend.forms.follow_ups import FollowUpForm
from frontend.views.figures import findings_of
from frontend.views.progress import show_progress
from tracks import InputError


def show_fit(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    fit = _fit(request, fit_id)
    dataset = fit.reading.dataset
    context = {
        "job": fit,
        "dataset": dataset,
        "editable": dataset.project.editable_by(signed_in(request)),
        "follow_up": FollowUpForm(None, fit) if fit.reusable else None,
        **(describe(findings_of(fit)) if fit.summary else {}),
    }
    return render(request, "frontend/fit.html", context)


def show_fit_progress(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    return show_progress(request, _fit(request, fit_id))


@require_POST
def cancel(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    cancel_fit(signed_in(request), _fit(request, fit_id))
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
