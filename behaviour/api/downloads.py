"""Answers that are files."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import pandas as pd
from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation

from analysis.core.csv_files import csv_of, csv_of_pieces
from behaviour.exports.actions import open_export
from behaviour.fits.models import Fit
from behaviour.stored_tables import StoredTable

View = TypeVar("View", bound=Callable[..., Any])
BYTES = "application/octet-stream"
_CSV = "text/csv; charset=utf-8"
_LARGE_CELLS = 3_000_000


class AnyAccept(DefaultContentNegotiation):
    """A path says what it gives, so a client that asks for text/csv is not turned away."""

    def select_renderer(self, request: object, renderers: Any, format_suffix: object = None) -> Any:
        return renderers[0], renderers[0].media_type


def gives_file(media_type: str, name: str) -> Callable[[View], View]:
    return extend_schema(operation_id=name, responses={(200, media_type): OpenApiTypes.BINARY})


def csv_response(name: str, table: pd.DataFrame) -> StreamingHttpResponse:
    return _streamed(name, csv_of(table))


def stored_csv_response(
    name: str,
    table: StoredTable,
    keep: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows,
) -> StreamingHttpResponse:
    """`keep` chooses from each piece. It is tried first, so that it can refuse in good time."""
    columns = list(keep(table.empty).columns)
    pieces = map(keep, table.pieces())
    return _streamed(name, csv_of_pieces(columns, pieces, table.subsecond_columns()))


def whole_csv_response(fit: Fit, table: str, name: str) -> StreamingHttpResponse:
    """A worker writes a large one, once for all who ask, which spares the web process."""
    stored = fit.stored_table(table)
    if not fit.tables[table]["in_file"] or stored.rows * len(stored.empty.columns) < _LARGE_CELLS:
        return stored_csv_response(name, stored)
    stream = open_export(fit, f"{table}.csv", coordinates=True)
    return FileResponse(stream, as_attachment=True, filename=f"{name}.csv", content_type=_CSV)


def _streamed(name: str, text: Iterator[str]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.csv")}
    return StreamingHttpResponse(text, content_type=_CSV, headers=headers)


def export_response(fit: Fit, name: str, media_type: str, *, coordinates: bool) -> FileResponse:
    stream = open_export(fit, name, coordinates=coordinates)
    return FileResponse(stream, as_attachment=True, filename=name, content_type=media_type)
