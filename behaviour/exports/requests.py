"""What the process that builds an export is told."""

from typing import TypedDict

from pydantic import JsonValue

from analysis.core.summaries import Summary
from behaviour.stored_tables import Layout


class StoredUpload(TypedDict):
    name: str
    path: str
    batch: int
    purpose: str


class ExportRequest(TypedDict):
    """`records` has the tables in the database; `results` and `dataset` have files' paths."""

    name: str
    title: str
    coordinates: bool
    summary: Summary
    layouts: dict[str, Layout]
    records: dict[str, list[dict[str, JsonValue]]]
    results: dict[str, str]
    dataset: dict[str, str]
    uploads: list[StoredUpload]
