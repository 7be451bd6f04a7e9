"""The dashboard as one HTML file that needs no network."""

import json
from pathlib import Path

import plotly.offline
from django.template.loader import render_to_string

from analysis import Result
from analysis.core.cores import side_by_side
from analysis.registry import kind_of_fit
from frontend.dashboards.contents import describe
from frontend.dashboards.parts import Findings
from frontend.exports.document import as_document
from frontend.exports.journal import DOCUMENT, WORKBOOK, journal_of
from frontend.exports.workbook import as_workbook

_STATIC = Path(__file__).parents[1] / "static" / "frontend"


def render_report(name: str, findings: Findings) -> str:
    shown = describe(findings)
    # Every figure has to be in the file, so a chart with many choices keeps the first few.
    charts = [(chart, choices[: chart.in_report]) for chart, choices in shown["charts"]]
    shortened = [
        it[0].name for it, whole in zip(charts, shown["charts"], strict=True) if it != whole
    ]
    figures = {
        chart.name: [
            json.loads(chart.draw(findings, choice).to_json())
            for choice in range(len(choices) or 1)
        ]
        for chart, choices in charts
    }
    context = {
        **shown,
        "charts": charts,
        "shortened": shortened,
        "name": name,
        "figures": figures,
        "style": (_STATIC / "style.css").read_text("utf-8"),
        "scripts": [
            plotly.offline.get_plotlyjs(),
            *((_STATIC / name).read_text("utf-8") for name in ("controls.js", "charts.js")),
        ],
    }
    return render_to_string("frontend/fits/report.html", context)


def journal_files(title: str, findings: Findings) -> dict[str, bytes]:
    journal = journal_of(title, findings)
    return {WORKBOOK: as_workbook(journal, findings), DOCUMENT: as_document(journal)}


def title_of(result: Result) -> str:
    return f"{kind_of_fit(result.summary['model'])} of {', '.join(result.summary['inputs'])}"


def write_results(result: Result, folder: Path) -> None:
    title, findings = title_of(result), Findings.of(result)
    _, report = side_by_side(lambda: result.export(folder), lambda: render_report(title, findings))
    (folder / "report.html").write_text(report, encoding="utf-8")
    for name, content in journal_files(title, findings).items():
        (folder / name).write_bytes(content)
