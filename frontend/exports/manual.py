"""The manual's lists of tables, written from their declarations.

To renew them after a change: `python -m frontend.exports.manual > docs/tables.md`
"""

from collections.abc import Iterator

from analysis.core.record import models_by_table
from analysis.core.tables import Table
from analysis.models.observed import record as observed
from analysis.registry import ANALYSES

_OPENING = """# Tables

<!-- Written by `python -m frontend.exports.manual`. Change the declarations, and not this page. -->

`ethostate fit` writes these as CSV files, where they apply, and the dashboard and the API offer
the same. Intervals are central 95% intervals. Shares and exits' probabilities are means, so
that they add up to one. `searched`, `clear` and `replicates` belong to [the search for
effects](designs.md#which-effects-are-named). Tables that say where the animals were never leave
[without coordinates](results.md#without-coordinates). Those from `observed` come with GPS
tracks and ethograms as they are read. Survival and budgets give the tables of steps only when
they are fitted to tracks."""


def describe_tables() -> str:
    outputs = {name: it.outputs for name, it in ANALYSES.items() if it.earlier != "required"}
    sources = models_by_table(outputs | {observed.NAME: observed.OUTPUTS})
    parts = ["\n".join(_section(table, models)) for table, models in sources.items()]
    return "\n\n".join([_OPENING, *parts]) + "\n"


def _section(table: Table, models: list[str]) -> Iterator[str]:
    yield f"## `{table.name}.csv` ({', '.join(models)})\n"
    yield f"{table.meaning}.\n" if table.shareable else f"{table.meaning}. It holds places.\n"
    yield "| Column | Meaning |\n|---|---|"
    for column in table.columns:
        yield f"| `{column.name}` | {column.meaning_with_unit} |"


if __name__ == "__main__":
    print(describe_tables(), end="")
