"""Stored results as a dashboard sees them, with what a request has chosen."""

import functools
import json
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd
from django.conf import settings
from django.core.files.storage import default_storage
from django.http import Http404

from analysis.results import PLACE_TABLES
from behaviour.datasets.models import Reading
from behaviour.fits.models import Fit
from frontend.dashboards.parts import Findings
from frontend.dashboards.selection import Selection

_OBSERVED = ("budget", "transitions", "timeline", "raters")


@functools.lru_cache(maxsize=6)
def _stored_table(name: str) -> pd.DataFrame:
    """Each of a page's figures asks for the same large ones, and they never change."""
    with default_storage.open(name) as stream:
        return pd.read_parquet(stream)


def findings_of(fit: Fit, query: Mapping[str, str]) -> Findings:
    if fit.summary is None:
        raise Http404(f"The fit has no results: its status is {fit.status}.")

    @functools.cache
    def table(name: str) -> pd.DataFrame:
        return (
            _stored_table(fit.stored_name(f"{name}.parquet"))
            if fit.tables[name]["in_file"]
            else fit.table(name)
        )

    names = [name for name, layout in fit.tables.items() if layout["rows"]]
    findings = Findings(
        fit.summary,
        table,
        names,
        Selection.parse(query),
        settings.TILES_URL if query.get("tiles") else "",
    )
    if wants_coordinates(query):
        return findings
    names = [name for name in names if name not in PLACE_TABLES]
    return replace(findings, summary=fit.summary | {"area": None}, names=names)


def wants_coordinates(query: Mapping[str, str]) -> bool:
    """Any word for it leaves them out, so that a slip of the pen cannot put them in."""
    return "no_coordinates" not in query


def overview_of(reading: Reading, query: Mapping[str, str]) -> Findings:
    if reading.summary is None:
        raise Http404("The dataset has not been read.")
    with reading.open("summary.json") as stream:
        summary = json.load(stream)
    names = [name for name in _OBSERVED if f"{name}.parquet" in reading.files]
    return Findings(
        summary,
        lambda name: _stored_table(reading.stored_name(f"{name}.parquet")),
        names,
        Selection.parse(query),
    )
