import io
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
from django.db.models import QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import exceptions, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.reverse import reverse

from analysis.results import to_records, write_geopackage
from behaviour.api.downloads import csv_response
from behaviour.api.pagination import Pagination
from behaviour.datasets.models import Dataset, Reading
from behaviour.fits.actions import cancel_fit, plan_fit, submit_fit
from behaviour.fits.models import Fit
from behaviour.jobs.models import Status
from behaviour.projects.access import signed_in
from tracks.errors import quoted


class FitSerializer(serializers.ModelSerializer[Fit]):
    url = serializers.HyperlinkedIdentityField("api:fit-detail")
    dataset = serializers.UUIDField(source="reading.dataset_id")
    tables = serializers.SerializerMethodField()

    class Meta:
        model = Fit
        fields = ["id", "url", "dataset", "spec", "status", "verdict", "message", "stage"]
        fields += ["fraction", "seconds_left", "created", "finished", "summary", "tables"]

    def get_tables(self, fit: Fit) -> dict[str, str]:
        request = self.context["request"]
        return {
            name: reverse("api:fit-table", [fit.pk, name], request=request) for name in fit.tables
        }


class SubmissionSerializer(serializers.Serializer[None]):
    dataset = serializers.UUIDField()
    spec = serializers.DictField(default=dict)


class Fits(viewsets.ReadOnlyModelViewSet[Fit]):
    serializer_class = FitSerializer

    def get_queryset(self) -> QuerySet[Fit]:
        return Fit.objects.visible_to(signed_in(self.request))

    def create(self, request: Request) -> Response:
        fit = submit_fit(signed_in(request), *self._submission())
        return Response(self.get_serializer(fit).data, status=201)

    @action(detail=False, methods=["post"])
    def plan(self, request: Request) -> Response:
        """The formula, warnings, priors and time of a survival fit, without starting it."""
        return Response(plan_fit(*self._submission()))

    def _submission(self) -> tuple[Reading, dict[str, Any]]:
        form = SubmissionSerializer(data=self.request.data)
        form.is_valid(raise_exception=True)
        sent, datasets = form.validated_data, Dataset.objects.visible_to(signed_in(self.request))
        return get_object_or_404(datasets, pk=sent["dataset"]).reading, sent["spec"]

    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        fit = self.get_object()
        cancel_fit(signed_in(request), fit)
        return Response(self.get_serializer(fit).data)

    @action(detail=True, url_path=r"tables/(?P<name>\w+)")
    def table(self, request: Request, pk: str, name: str) -> Response:
        table, pages = self._table(name), Pagination()
        positions: Any = range(len(table))
        page = pages.paginate_queryset(positions, request)
        return pages.get_paginated_response(to_records(table.iloc[page]))

    def table_csv(self, request: Request, pk: str, name: str) -> HttpResponse:
        return csv_response(name, self._table(name))

    def posterior(self, request: Request, pk: str) -> FileResponse:
        stream = self._finished().open("posterior.nc")
        return FileResponse(stream, as_attachment=True, filename="posterior.nc")

    def geopackage(self, request: Request, pk: str) -> FileResponse:
        with tempfile.TemporaryDirectory() as folder:
            write_geopackage(self._table("fixes"), path := Path(folder) / "fixes.gpkg")
            return FileResponse(
                io.BytesIO(path.read_bytes()), as_attachment=True, filename=path.name
            )

    def _finished(self) -> Fit:
        fit = self.get_object()
        if fit.status != Status.DONE:
            raise exceptions.NotFound(f"The fit has no results: its status is {fit.status}.")
        return fit

    def _table(self, name: str) -> pd.DataFrame:
        fit = self._finished()
        if name not in fit.tables:
            raise exceptions.NotFound(f"The fit's tables are {quoted(fit.tables, 40)}.")
        return fit.table(name)
