"""Figures and the rows that they show, for pages and for programs alike."""

from collections.abc import Callable
from uuid import UUID

from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from behaviour.api.downloads import (
    View,
    csv_response,
    gives_file,
    stored_csv_response,
    whole_csv_response,
)
from behaviour.datasets.models import Dataset, Reading
from behaviour.fits.models import Fit
from behaviour.projects.access import signed_in
from behaviour.stored_tables import ParquetTable, StoredTable
from frontend.dashboards.contents import charts_of, draw, rows_shown
from frontend.dashboards.parts import Chart, Findings
from frontend.figures.style import NARROWEST, USUAL_WIDTH
from frontend.views.findings import findings_of, overview_of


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
    width = serializers.IntegerField(
        min_value=NARROWEST,
        max_value=4000,
        default=USUAL_WIDTH,
        help_text="In pixels, to lay it out for.",
    )
    animal = serializers.CharField(default="", allow_blank=True)
    group = serializers.CharField(default="", allow_blank=True, help_text="Such as sex=f.")
    since = serializers.CharField(
        default="", allow_blank=True, help_text="In ISO 8601, or seconds."
    )
    until = serializers.CharField(default="", allow_blank=True)
    tiles = serializers.CharField(
        default="", allow_blank=True, help_text="Any text puts the server's tiles under a map."
    )


def _fit(request: Request, pk: UUID) -> Fit:
    return get_object_or_404(Fit.objects.visible_to(signed_in(request)), pk=pk)


def _reading(request: Request, pk: UUID) -> Reading:
    return get_object_or_404(Dataset.objects.visible_to(signed_in(request)), pk=pk).reading


def _observed_table(reading: Reading, name: str) -> StoredTable:
    return ParquetTable(reading.stored_name(f"{name}.parquet"))


def _view(request: Request) -> dict[str, int]:
    view = ViewSerializer(data=request.query_params)
    view.is_valid(raise_exception=True)
    return {name: view.validated_data[name] for name in ("choice", "width")}


def _chart(findings: Findings, name: str, choice: int) -> Chart:
    for chart in charts_of(findings, name):
        if not choice or choice < len(chart.choices(findings)):
            return chart
    raise exceptions.NotFound("There is no such figure.")


def _chosen(request: Request, findings: Findings, name: str) -> tuple[Chart, int]:
    choice = _view(request)["choice"]
    return _chart(findings, name, choice), choice


def _figure(request: Request, findings: Findings, name: str) -> HttpResponse:
    view = _view(request)
    figure = draw(_chart(findings, name, view["choice"]), findings, **view)
    return HttpResponse(figure.to_json(), content_type="application/json")


def _rows(
    findings: Findings, chart: Chart, choice: int, stored: Callable[[str], StoredTable]
) -> StreamingHttpResponse:
    if chart.follows and chart.rows is None:
        return stored_csv_response(chart.name, stored(chart.data), findings.selection.of)
    return csv_response(chart.name, rows_shown(chart, findings, choice))


def _gives_figure(name: str) -> Callable[[View], View]:
    return extend_schema(
        operation_id=name, parameters=[ViewSerializer], responses=OpenApiTypes.OBJECT
    )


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


@_gives_figure("fits_figure")
@api_view()
def send_figure(request: Request, pk: UUID, name: str) -> HttpResponse:
    """In Plotly's JSON."""
    return _figure(request, findings_of(_fit(request, pk), request.query_params), name)


@extend_schema(parameters=[ViewSerializer])
@gives_file("text/csv", "fits_figure_csv")
@api_view()
def send_rows(request: Request, pk: UUID, name: str) -> StreamingHttpResponse:
    """The rows that the figure shows, for the same choice and selection."""
    fit = _fit(request, pk)
    chart, choice = _chosen(request, findings := findings_of(fit, request.query_params), name)
    if chart.rows is None and not (chart.follows and findings.selection):
        return whole_csv_response(fit, chart.data, name)
    return _rows(findings, chart, choice, fit.stored_table)


@_gives_figure("datasets_figure")
@api_view()
def send_observed_figure(request: Request, pk: UUID, name: str) -> HttpResponse:
    """`timeline`, `budget`, `budget_by` or `transitions`, as observed."""
    return _figure(request, overview_of(_reading(request, pk), request.query_params), name)


@extend_schema(parameters=[ViewSerializer])
@gives_file("text/csv", "datasets_figure_csv")
@api_view()
def send_observed_rows(request: Request, pk: UUID, name: str) -> StreamingHttpResponse:
    """The rows that the figure shows, for the same choice and selection."""
    findings = overview_of(reading := _reading(request, pk), request.query_params)
    chart, choice = _chosen(request, findings, name)
    return _rows(findings, chart, choice, lambda table: _observed_table(reading, table))


@gives_file("text/csv", "datasets_table_csv")
@api_view()
def send_observed_table(request: Request, pk: UUID, name: str) -> StreamingHttpResponse:
    """`timeline`, `budget`, `transitions`, `subjects`, `pauses`, `raters` and the like."""
    if not overview_of(reading := _reading(request, pk), {}).has(name):
        raise exceptions.NotFound("There is no such table.")
    return stored_csv_response(name, _observed_table(reading, name))
