"""The dashboard of an analysis that has none of its own: its tables, as it declares them."""

from collections.abc import Callable, Iterator

from analysis.core.tables import Column
from analysis.core.wording import Row, plain
from analysis.registry import outputs_of
from frontend.dashboards.parts import Columns, Dashboard, Findings, Table, listing

_MOST_ROWS = 200


def _tables(findings: Findings) -> Iterator[Table]:
    for declared in outputs_of(findings.summary["model"]).tables:
        if findings.has(declared.name) and not declared.large:
            rows, caption = findings.table(declared.name), f"{declared.meaning}."
            if len(rows) > _MOST_ROWS:
                caption += f" These are the first {_MOST_ROWS}; {declared.name}.csv has all."
            columns: Columns = {
                _heading(it): _number(it.name) if it.type == "number" else it.name
                for it in declared.columns
                if it.name in rows
            }
            yield listing(_in_words(declared.name), caption, rows.head(_MOST_ROWS), columns)


def _number(column: str) -> Callable[[Row], str]:
    return lambda row: plain(row[column], 4)


def _heading(column: Column) -> str:
    return f"{_in_words(column.name)} ({column.unit})" if column.unit else _in_words(column.name)


def _in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()


DECLARED_TABLES = Dashboard((), _tables)
