"""A result's main tables and its methods, as a journal wants them."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.html import strip_tags

from analysis.core.wording import estimate
from frontend.dashboards.contents import describe
from frontend.dashboards.parts import Findings, Table
from frontend.figures.words import in_words

WORKBOOK, DOCUMENT = ("tables.xlsx", "tables.docx")
_MOST_LEVELS = 8
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class Journal(NamedTuple):
    title: str
    findings: list[str]
    methods: str
    citations: list[str]
    tables: list[Table]


def journal_of(title: str, findings: Findings) -> Journal:
    shown = describe(findings)
    markup = render_to_string("frontend/results/methods_paragraph.html", dict(shown))
    tables = [*(it for it in shown["tables"] if it.for_journal and it.rows), *_budgets(findings)]
    sentences = shown["sentences"]
    if findings.summary.get("verdict") == "doubtful":
        sentences = ["The fit did not converge. Do not publish these numbers.", *sentences]
    methods = in_words(" ".join(html.unescape(strip_tags(markup)).split()))
    return Journal(title, sentences, methods, shown["citations"], tables)


def _budgets(findings: Findings) -> Iterator[Table]:
    if not findings.has("budget"):
        return
    budget, states = findings.table("budget"), findings.table("budget")["state"].unique()
    few = budget.groupby("group")["level"].transform("nunique") <= _MOST_LEVELS
    rows = []
    for (group, level), own in budget[few & ~budget["group"].isin(["animal", "hour"])].groupby(
        ["group", "level"], sort=False
    ):
        cells = {it["state"]: estimate(it, "share", factor=100) for it in own.to_dict("records")}
        replicates = own["replicates"].iloc[0] if "replicates" in own else ""
        name = "all" if group == "all" else f"{group}={level}"
        rows.append([name, replicates, *(cells.get(it, "") for it in states)])
    header = ["Of", "Replicates", *map(in_words, states)]
    if len(states) > len(rows):
        header, *rows = map(list, zip(header, *rows, strict=True))
    caption = "Percent of the time, with 95% intervals. Each animal weighs the same."
    yield Table("Activity budget", caption, header, rows)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text).replace("\n", " ")
