import functools
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from behaviour.fits.actions import cancel_fit
from behaviour.fits.models import Fit
from behaviour.projects.access import signed_in
from frontend.dashboards.contents import charts_of, describe
from frontend.dashboards.parts import Findings
from frontend.report import render_report
from frontend.views.progress import show_progress


def show_fit(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    fit = _fit(request, fit_id)
    dataset = fit.reading.dataset
    context = {
        "job": fit,
        "dataset": dataset,
        "editable": dataset.project.editable_by(signed_in(request)),
        **(describe(_findings(fit)) if fit.summary else {}),
    }
    return render(request, "frontend/fit.html", context)


def show_fit_progress(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    return show_progress(request, _fit(request, fit_id))


@require_POST
def cancel(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    cancel_fit(signed_in(request), _fit(request, fit_id))
    return redirect("fit", fit_id)


def send_figure(request: HttpRequest, fit_id: UUID, name: str, choice: int) -> HttpResponse:
    findings = _findings(_fit(request, fit_id))
    for chart in charts_of(findings):
        if chart.name == name and choice < (len(chart.choices(findings)) or 1):
            figure = chart.draw(findings, choice).to_json()
            return HttpResponse(figure, content_type="application/json")
    raise Http404


def send_report(request: HttpRequest, fit_id: UUID) -> HttpResponse:
    fit = _fit(request, fit_id)
    report = render_report(fit.reading.dataset.name, _findings(fit))
    headers = {"Content-Disposition": content_disposition_header(True, "report.html")}
    return HttpResponse(report, headers=headers)


def _fit(request: HttpRequest, fit_id: UUID) -> Fit:
    return get_object_or_404(Fit.objects.visible_to(signed_in(request)), pk=fit_id)


def _findings(fit: Fit) -> Findings:
    if fit.summary is None:
        raise Http404
    return Findings(fit.summary, functools.cache(fit.table), fit.tables)
