"""Answers that are files."""

from collections.abc import Callable
from typing import Any, TypeVar

import pandas as pd
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation

from analysis.results import to_csv

View = TypeVar("View", bound=Callable[..., Any])
BYTES = "application/octet-stream"


class AnyAccept(DefaultContentNegotiation):
    """A path says what it gives, so a client that asks for text/csv is not turned away."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def gives_file(media_type: str, name: str) -> Callable[[View], View]:
    return extend_schema(operation_id=name, responses={(200, media_type): OpenApiTypes.BINARY})


def csv_response(name: str, table: pd.DataFrame) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return HttpResponse(to_csv(table), content_type="text/csv; charset=utf-8", headers=headers)
