"""Putting other names for states into tables, by their declarations, and into remarks."""

import re
from collections.abc import Iterable, Mapping

import pandas as pd

from analysis.core.summaries import Summary
from analysis.core.tables import Table
from analysis.sequences.step_tables import beside_own_columns

Labels = Mapping[str, str]


def relabel_table(rows: pd.DataFrame, declared: Table | None, labels: Labels) -> pd.DataFrame:
    """`labels` has a different text for each state."""
    if declared is None:
        return rows
    changed, headings = {}, dict[str, str]()
    for column in declared.columns:
        if column.states == "heading":
            headings |= {
                f"{column.prefix}{old}": f"{column.prefix}{new}" for old, new in labels.items()
            }
        elif column.states and column.name in rows:
            cells = rows[column.name]
            texts = {
                text: labels.get(text, text) if column.states == "cell" else _within(text, labels)
                for text in cells.dropna().unique()
            }
            changed[column.name] = cells.map(texts) if texts else cells
    headings = {old: new for old, new in headings.items() if old in rows}
    others = [name for name in rows if name not in headings]
    return rows.assign(**changed).rename(
        columns=beside_own_columns(others, headings.values()) | headings
    )


def _any_of(states: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(states, key=len, reverse=True))) or "(?!)"


def _within(text: str, labels: Labels) -> str:
    """In `a`, `a>b`, `a+b`, `term: a>b` or `a: term`, alone or as in `parameter (a>b)`."""
    state = _any_of(labels)
    states = f"(?P<states>(?:{state})(?:[>+](?:{state}))*)"
    # A term may be called what a state is, so each form is tried on the whole text, in turn.
    for level in (states, f".*?: {states}", f"{states}: .*"):
        if found := re.fullmatch(level, text) or re.fullmatch(rf"\S+ \({level}\)", text):
            new = re.sub("[^>+]+", lambda it: labels[it[0]], found["states"])
            return text[: found.start("states")] + new + text[found.end("states") :]
    return text


def relabel_remark(remark: str, labels: Labels) -> str:
    """A state may be called by a common word, so it counts only where it is set off as a name."""
    state, coined = _any_of(labels), _any_of(name for name in labels if "_" in name)
    forms = [
        f"(?<=')(?:{state})(?=')",
        f"(?<=[(>])(?:{state})(?=[)>])",
        f"(?<=: )(?:{state})(?=[)>])",
        rf"(?<= of )(?:{state})(?= \()",
        rf"\b(?:{coined})\b",
    ]
    return re.sub("|".join(forms), lambda it: labels[it[0]], remark)


def relabel_remarks(summary: Summary, labels: Labels) -> Summary:
    """Those of its `notes`, `reasons` and `checks` that it has."""
    remarks: Summary = {"notes": [relabel_remark(it, labels) for it in summary["notes"]]}
    if "reasons" in summary:
        remarks["reasons"] = [relabel_remark(it, labels) for it in summary["reasons"]]
    if "checks" in summary:
        remarks["checks"] = [
            {**it, "sentence": relabel_remark(it["sentence"], labels)} for it in summary["checks"]
        ]
    return remarks
