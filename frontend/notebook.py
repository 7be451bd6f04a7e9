"""A result's findings and figures, for a notebook. This needs no Django."""

import plotly.graph_objects as go

from analysis import Result
from frontend.dashboards.contents import charts_of, draw, sentences_of
from frontend.dashboards.parts import Findings
from tracks import InputError
from tracks.errors import quoted


def findings(result: Result) -> list[str]:
    """The sentences that open its dashboard."""
    return sentences_of(Findings.of(result))


def figures(result: Result) -> dict[str, list[str]]:
    """The name of each of its figures, with that one's choices."""
    own = Findings.of(result)
    return {chart.name: chart.choices(own) for chart in charts_of(own)}


def figure(result: Result, name: str, choice: int = 0) -> go.Figure:
    """One of its `figures`, at the place of one of its choices."""
    own = Findings.of(result)
    for chart in charts_of(own, name):
        return draw(chart, own, choice)
    raise InputError(f"There is no figure '{name}'. Choose among {quoted(figures(result), 40)}.")
