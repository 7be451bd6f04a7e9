"""Figures and reports, for pages and for programs alike."""

import functools
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from behaviour.api.downloads import gives_file
from behaviour.fits.models import Fit
from behaviour.projects.access import signed_in
from frontend.dashboards.contents import charts_of
from frontend.dashboards.parts import Findings
from frontend.report import render_report


class FigureSerializer(serializers.Serializer[None]):
    name = serializers.CharField()
    title = serializers.CharField()
    caption = serializers.CharField()
    choices = serializers.ListField(child=serializers.CharField(allow_blank=True))
    url = serializers.CharField()


class ViewSerializer(serializers.Serializer[None]):
    choice = serializers.IntegerField(
        min_value=0, default=0, help_text="Its place among the figure's choices."
    )


def findings_of(fit: Fit) -> Findings:
    if fit.summary is None:
        raise exceptions.NotFound(f"The fit has no results: its status is {fit.status}.")
    return Findings(fit.summary, functools.cache(fit.table), fit.tables)


def _fit(request: Request, pk: UUID) -> Fit:
    return get_object_or_404(Fit.objects.visible_to(signed_in(request)), pk=pk)


@extend_schema(operation_id="fits_figures", responses=FigureSerializer(many=True))
@api_view()
def list_figures(request: Request, pk: UUID) -> Response:
    findings = findings_of(_fit(request, pk))
    return Response(
        [
            {"name": chart.name, "title": chart.title, "caption": chart.caption}
            | {
                "choices": chart.choices(findings),
                "url": reverse("figure", [pk, chart.name], request=request),
            }
            for chart in charts_of(findings)
        ]
    )


@extend_schema(
    operation_id="fits_figure", parameters=[ViewSerializer], responses=OpenApiTypes.OBJECT
)
@api_view()
def send_figure(request: Request, pk: UUID, name: str) -> HttpResponse:
    """In Plotly's JSON."""
    findings, view = findings_of(_fit(request, pk)), ViewSerializer(data=request.query_params)
    view.is_valid(raise_exception=True)
    choice = view.validated_data["choice"]
    for chart in charts_of(findings):
        if chart.name == name and choice < (len(chart.choices(findings)) or 1):
            return HttpResponse(
                chart.draw(findings, choice).to_json(), content_type="application/json"
            )
    raise exceptions.NotFound("The fit has no such figure.")


@gives_file("text/html", "fits_report")
@api_view()
def send_report(request: Request, pk: UUID) -> HttpResponse:
    fit = _fit(request, pk)
    report = render_report(fit.reading.dataset.name, findings_of(fit))
    headers = {"Content-Disposition": content_disposition_header(True, "report.html")}
    return HttpResponse(report, headers=headers)
