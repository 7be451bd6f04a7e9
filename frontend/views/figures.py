"""Figures, reports and archives, for pages and for programs alike."""

import tempfile
from pathlib import Path
from uuid import UUID

from django.core.files.storage import default_storage
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import exceptions, serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from behaviour.api.downloads import csv_response, gives_file
from behaviour.datasets.models import Dataset
from behaviour.fits.models import Fit
from behaviour.projects.access import signed_in
from frontend.archive import write_archive
from frontend.dashboards.contents import charts_of, draw
from frontend.dashboards.parts import Findings
from frontend.report import render_report
from frontend.views.findings import findings_of, overview_of, wants_coordinates
from tracks.reading.sources import SourceFile

_HIDING = extend_schema(
    parameters=[
        OpenApiParameter("no_coordinates", description="Leaves out where the animals were.")
    ]
)


class FigureSerializer(serializers.Serializer[None]):
    name = serializers.CharField()
    title = serializers.CharField()
    caption = serializers.CharField()
    choices = serializers.ListField(child=serializers.CharField(allow_blank=True))
    table = serializers.CharField()
    url = serializers.CharField()


class ViewSerializer(serializers.Serializer[None]):
    choice = serializers.IntegerField(
        min_value=0, default=0, help_text="Its place among the figure's choices."
    )
    animal = serializers.CharField(default="", allow_blank=True)
    group = serializers.CharField(default="", allow_blank=True, help_text="Such as sex=f.")
    since = serializers.CharField(
        default="", allow_blank=True, help_text="In ISO 8601, or seconds."
    )
    until = serializers.CharField(default="", allow_blank=True)


def _fit(request: Request, pk: UUID) -> Fit:
    return get_object_or_404(Fit.objects.visible_to(signed_in(request)), pk=pk)


def _overview(request: Request, pk: UUID) -> Findings:
    dataset = get_object_or_404(Dataset.objects.visible_to(signed_in(request)), pk=pk)
    return overview_of(dataset.reading, request.query_params)


def _figure(request: Request, findings: Findings, name: str) -> HttpResponse:
    view = ViewSerializer(data=request.query_params)
    view.is_valid(raise_exception=True)
    choice = view.validated_data["choice"]
    for chart in charts_of(findings, name):
        if not choice or choice < len(chart.choices(findings)):
            return HttpResponse(
                draw(chart, findings, choice).to_json(), content_type="application/json"
            )
    raise exceptions.NotFound("There is no such figure.")


@extend_schema(operation_id="fits_figures", responses=FigureSerializer(many=True))
@api_view()
def list_figures(request: Request, pk: UUID) -> Response:
    findings = findings_of(_fit(request, pk), {})
    figures = [
        {
            "name": chart.name,
            "title": chart.title,
            "caption": chart.caption,
            "table": chart.data,
            "choices": chart.choices(findings),
            "url": reverse("figure", [pk, chart.name], request=request),
        }
        for chart in charts_of(findings)
    ]
    return Response(figures)


@extend_schema(
    operation_id="fits_figure", parameters=[ViewSerializer], responses=OpenApiTypes.OBJECT
)
@api_view()
def send_figure(request: Request, pk: UUID, name: str) -> HttpResponse:
    """In Plotly's JSON."""
    return _figure(request, findings_of(_fit(request, pk), request.query_params), name)


@extend_schema(
    operation_id="datasets_figure", parameters=[ViewSerializer], responses=OpenApiTypes.OBJECT
)
@api_view()
def send_observed_figure(request: Request, pk: UUID, name: str) -> HttpResponse:
    """`timeline`, `budget`, `budget_by` or `transitions`, as observed."""
    return _figure(request, _overview(request, pk), name)


@gives_file("text/csv", "datasets_table_csv")
@api_view()
def send_observed_table(request: Request, pk: UUID, name: str) -> HttpResponse:
    """`timeline`, `budget`, `transitions` or `raters`."""
    if not (findings := _overview(request, pk)).has(name):
        raise exceptions.NotFound("There is no such table.")
    return csv_response(name, findings.table(name))


def _whole(request: Request, fit: Fit) -> Findings:
    return findings_of(
        fit, {} if wants_coordinates(request.query_params) else {"no_coordinates": ""}
    )


@_HIDING
@gives_file("text/html", "fits_report")
@api_view()
def send_report(request: Request, pk: UUID) -> HttpResponse:
    fit = _fit(request, pk)
    headers = {"Content-Disposition": content_disposition_header(True, "report.html")}
    return HttpResponse(render_report(fit.title, _whole(request, fit)), headers=headers)


@_HIDING
@gives_file("application/zip", "fits_archive")
@api_view()
def send_archive(request: Request, pk: UUID) -> FileResponse:
    """The inputs, spec, seed, versions and results, for `ethostate rerun`."""
    findings = _whole(request, fit := _fit(request, pk))
    inputs = [
        SourceFile(it.name, Path(it.file.path), it.batch, it.purpose)
        for it in fit.reading.uploads.all()
    ]
    others = [
        Path(default_storage.path(fit.stored_name(it)))
        for it in fit.files
        if not it.endswith(".parquet")
    ]
    stream = tempfile.TemporaryFile()  # noqa: SIM115  The response closes it.
    write_archive(
        stream,
        fit.title,
        findings,
        inputs,
        others,
        coordinates=wants_coordinates(request.query_params),
    )
    stream.seek(0)
    return FileResponse(
        stream, as_attachment=True, filename="study.zip", content_type="application/zip"
    )
