"""Stored results as a dashboard sees them, with what a request has chosen."""

import functools
import json
from collections.abc import Mapping

import pandas as pd
from django.conf import settings
from django.http import Http404

from analysis.core.results import opened_summary
from analysis.core.summaries import Summary
from analysis.models.observed.tables import TABLES
from behaviour.datasets.models import Reading
from behaviour.fits.models import Fit
from behaviour.stored_tables import ParquetTable
from frontend.dashboards.parts import Findings
from frontend.dashboards.selection import Selection

_LARGE_ROWS = 200_000


def _read(name: str) -> pd.DataFrame:
    return ParquetTable(name).whole()


# Each of a page's figures asks for the same tables, and they never change.
_read_small, _read_large = functools.lru_cache(8)(_read), functools.lru_cache(2)(_read)


def _stored_table(name: str) -> pd.DataFrame:
    return _read_large(name) if ParquetTable(name).rows > _LARGE_ROWS else _read_small(name)


def require_results(fit: Fit) -> Summary:
    if fit.summary is None:
        raise Http404(f"The fit has no results: its status is {fit.status}.")
    return fit.results_summary()


def findings_of(fit: Fit, query: Mapping[str, str]) -> Findings:
    @functools.cache
    def table(name: str) -> pd.DataFrame:
        if fit.tables[name]["in_file"]:
            return _stored_table(fit.stored_name(f"{name}.parquet"))
        return fit.table(name)

    tiles_url = settings.TILES_URL if query.get("tiles") else ""
    summary, names = require_results(fit), fit.contents().names
    return Findings(summary, table, names, Selection.parse(query), tiles_url)


def overview_of(reading: Reading, query: Mapping[str, str]) -> Findings:
    if reading.summary is None:
        raise Http404("The dataset has not been read.")
    if "summary.json" not in reading.files:
        raise Http404("Data of this kind have no timelines or budgets to explore.")
    with reading.open("summary.json") as stream:
        summary = opened_summary(json.load(stream))
    names = [it.name for it in TABLES if f"{it.name}.parquet" in reading.files]
    return Findings(
        summary,
        functools.cache(lambda name: _stored_table(reading.stored_name(f"{name}.parquet"))),
        names,
        Selection.parse(query),
    )
