"""The dashboard as one HTML file that needs no network."""

import json
from pathlib import Path

import plotly.offline
from django.template.loader import render_to_string

from analysis import Result
from analysis.core.cores import side_by_side
from analysis.core.wording import listed
from analysis.registry import kind_of_fit
from frontend.dashboards.contents import describe, draw
from frontend.dashboards.layout import Offered, arrange
from frontend.dashboards.parts import Findings
from frontend.exports.document import as_document
from frontend.exports.journal import DOCUMENT, WORKBOOK, journal_of
from frontend.exports.workbook import as_workbook

_STATIC = Path(__file__).parents[1] / "static" / "frontend"
# 180 mm, which is a journal's two columns.
_WIDTH = 680
_MOST_NAMED = 2


def _kept(offered: Offered) -> list[int]:
    """Every figure has to be in the file, so of many choices it has the opening one and a few."""
    places = dict.fromkeys([offered.opened, *range(len(offered.choices))])
    return list(places)[: offered.chart.in_report]


def _joined(*names: str) -> str:
    return "\n".join((_STATIC / name).read_text("utf-8") for name in names)


def render_report(name: str, findings: Findings) -> str:
    shown = describe(findings)
    charts = [
        Offered(it.chart, [it.choices[at] for at in _kept(it) if it.choices], 0)
        for it in shown["charts"]
    ]
    figures = {
        it.chart.name: [
            json.loads(draw(it.chart, findings, at, _WIDTH).to_json()) for at in _kept(it)
        ]
        for it in shown["charts"]
    }
    lead = next((it for it in charts if shown["lead"] and it.chart is shown["lead"].chart), None)
    parts = arrange(charts, shown["tables"])
    chapters = [it for it in parts[1:] if it.items != [lead]]
    context = {
        **shown,
        "lead": lead,
        "parts": parts,
        "body": [it for it in chapters if not it.is_appendix],
        "appendix": [it for it in chapters if it.is_appendix],
        "shortened": [it.chart.name for it in shown["charts"] if len(_kept(it)) < len(it.choices)],
        "name": name,
        "figures": figures,
        "style": _joined("style.css", "results.css", "report.css"),
        "scripts": [
            plotly.offline.get_plotlyjs(),
            _joined("controls.js", "saving.js", "charts.js", "report.js"),
        ],
    }
    return render_to_string("frontend/fits/report.html", context)


def journal_files(title: str, findings: Findings) -> dict[str, bytes]:
    journal = journal_of(title, findings)
    return {WORKBOOK: as_workbook(journal, findings), DOCUMENT: as_document(journal)}


def title_of(result: Result) -> str:
    names = list(result.summary["inputs"])
    if len(names) > _MOST_NAMED:
        names[1:] = [f"{len(names) - 1:,} more"]
    return f"{kind_of_fit(result.summary['model'])} of {listed(names)}"


def write_results(result: Result, folder: Path) -> None:
    title, findings = title_of(result), Findings.of(result)
    _, report = side_by_side(lambda: result.export(folder), lambda: render_report(title, findings))
    (folder / "report.html").write_text(report, encoding="utf-8")
    for name, content in journal_files(title, findings).items():
        (folder / name).write_bytes(content)
