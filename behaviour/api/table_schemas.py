"""The rows of each result table in the API's schema, from the tables' declarations."""

from collections.abc import Iterator

from pydantic import JsonValue

from analysis.core.record import models_by_table
from analysis.core.tables import Column, Table
from analysis.registry import ANALYSES

_TYPES: dict[str, dict[str, JsonValue]] = {
    "text": {"type": "string"},
    "number": {"type": "number"},
    "flag": {"type": "boolean"},
    "time": {"type": "string", "format": "date-time"},
}


def row_schemas() -> list[JsonValue]:
    """One for each table. Where analyses differ on a table of one name, each has its own."""
    models = models_by_table({name: it.outputs for name, it in ANALYSES.items()})
    return [_row_schema(table, names) for table, names in models.items()]


def _row_schema(table: Table, models: list[str]) -> JsonValue:
    return {
        "type": "object",
        "title": table.name,
        "description": f"{table.meaning}. From: {', '.join(models)}.",
        "properties": dict(_properties(table.columns)),
        "additionalProperties": any(column.prefix is not None for column in table.columns),
    }


def _properties(columns: tuple[Column, ...]) -> Iterator[tuple[str, JsonValue]]:
    for column in columns:
        if column.prefix is None:
            meaning = column.meaning_with_unit
            yield column.name, {**_TYPES[column.type], "nullable": True, "description": meaning}
