"""Charts that several analyses have."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from analysis.models.classifier.summary import ClassifierSummary
from analysis.sequences.groups import BY
from analysis.sequences.selected import selected_budget
from frontend.dashboards.parts import Chart, Findings, Section, rows_by, with_clock
from frontend.dashboards.shared.clearest import place_of_first
from frontend.dashboards.shared.parameters import parameter_in_words
from frontend.figures.budget import draw_budget, draw_budget_by
from frontend.figures.chains import draw_chains
from frontend.figures.timeline import draw_timeline
from frontend.figures.transition_diagram import draw_transition_diagram
from frontend.figures.transition_grid import draw_transition_grid
from tracks.clock import seconds_ahead, zone_name
from tracks.dataset import LIGHT

_MANY_TRANSITIONS, _SHOWN_FROM = 20, 0.15
# More could not be told apart.
_MOST_ARROWS = 300


def about_labelled_steps(findings: Findings) -> str:
    """Where a classifier gave the states, a chart of them may differ from the labels."""
    summary = findings.summary_as(ClassifierSummary)
    if not findings.by_classifier or not summary["labelled_steps"]:
        return ""
    how = "" if "fitted_to" in summary else " with that label held out"
    return (
        f"A labelled step shows what the classifier predicted{how}, while budgets and stays use "
        "the label itself."
    )


def _about_correction(findings: Findings) -> str:
    summary = findings.summary_as(ClassifierSummary)
    if not findings.by_classifier:
        return ""
    if summary["labelled_steps"] == summary["steps"]:
        return "Every step has a label, so these are the shares of your labels."
    if summary["labelled_steps"]:
        return (
            "Labelled steps count by their labels, and the rest are corrected for the "
            "classifier's errors."
        )
    return "The shares are corrected for the classifier's errors."


def _groups(findings: Findings) -> list[str]:
    return [group for group in findings.table("budget")["group"].unique() if group != "all"]


def _group_asked_about(findings: Findings) -> int:
    spec: dict[str, Any] = dict(findings.summary.get("spec") or {})
    asked = [it for name in ("treatment", "budget_by", "switching_by") for it in spec.get(name, ())]
    return place_of_first(asked, _groups(findings))


def _budget_rows(findings: Findings, _: int) -> pd.DataFrame:
    """The bars, and then any animals' own shares. Only whole animals and groups have intervals."""
    chosen, rows = findings.selection, findings.table("budget")
    key = f"animal={chosen.animal}" if chosen.animal else chosen.group or "all=all"
    bars = rows[rows["group"] + "=" + rows["level"] == key]
    if chosen.timed or (chosen.animal and chosen.group) or bars.empty:
        return selected_budget(findings, chosen.of)
    own = rows[(rows["group"] == "animal") & ~rows.index.isin(bars.index)]
    if key.startswith("animal="):
        return bars
    if chosen.group:
        own = own[own["level"].isin(_animals_wholly_within(findings))]
    return pd.concat([bars, own])


def _animals_wholly_within(findings: Findings) -> list[str]:
    """None, if any animal lies only partly in the chosen group."""
    name = findings.selection.group.rpartition("=")[0]
    if not findings.has("timeline") or BY + name not in findings.table("timeline"):
        return []
    whole = findings.table("timeline")["animal"].value_counts()
    within = findings.selected("timeline")["animal"].value_counts()
    return list(within.index) if within.eq(whole[within.index]).all() else []


def _budget(findings: Findings, choice: int) -> go.Figure:
    rows = _budget_rows(findings, choice)
    is_bar = rows["group"] == rows["group"].iloc[0]
    own = rows[~is_bar].rename(columns={"level": "animal"})
    dots = own if own["animal"].nunique() > 1 else None
    figure = draw_budget(rows[is_bar], findings.colours, dots)
    if "upper" not in rows:
        lacks = ", and no correction for the classifier's errors" if findings.by_classifier else ""
        figure.update_layout(title=f"This selection has no intervals{lacks}.")
    return figure


def _budget_by_rows(findings: Findings, choice: int) -> pd.DataFrame:
    rows = findings.table("budget")
    return rows[rows["group"] == _groups(findings)[choice]]


def _budget_by(findings: Findings, choice: int) -> go.Figure:
    group = _groups(findings)[choice]
    title = with_clock(group, findings.clock)
    return draw_budget_by(findings.table("budget"), group, findings.colours, title)


def budget_charts(intervals: str) -> list[Chart]:
    return [
        Chart(
            "budget",
            "budget",
            "Activity budget",
            "Each state's share of the time, with each animal's own as a dot. Whiskers are 95% "
            f"intervals, {intervals}.",
            _budget,
            follows=True,
            rows=_budget_rows,
            remark=_about_correction,
            section=Section.TIME,
            compact=True,
        ),
        Chart(
            "budget_by",
            "budget",
            "Activity budget by animal or group",
            "The same shares for each animal, or for each level of a column of your file.",
            _budget_by,
            _groups,
            "By",
            rows=_budget_by_rows,
            section=Section.TIME,
            compact=True,
            opens_on=_group_asked_about,
        ),
    ]


def _timeline(findings: Findings, _: int) -> go.Figure:
    rows, clock = findings.selected("timeline"), findings.clock
    colours = findings.palette
    if clock is None:
        return draw_timeline(rows, colours)
    rows = rows.assign(start_s=rows["start_s"] + seconds_ahead(rows["start_s"], clock["zone"]))
    if LIGHT in clock["columns"] and BY + LIGHT in rows:
        rows = rows.assign(light=rows[BY + LIGHT])
    return draw_timeline(rows, colours, zone_name(clock))


TIMELINE = Chart(
    "timeline",
    "timeline",
    "Timeline",
    "The state at each moment.",
    _timeline,
    follows=True,
    remark=about_labelled_steps,
    hint="Drag across a stretch to look at that alone, here and in the other figures. A box "
    "round one line also chooses its animal.",
    section=Section.TIME,
)


def _transition_views(findings: Findings) -> list[str]:
    transitions = findings.table("transitions")
    views = ["all, as arrows", "all, as a grid"]
    if len(transitions) > _MANY_TRANSITIONS:
        views = ["the main ones", *views[::-1]]
    return views + [f"from {state}" for state in transitions["from"].unique()]


def _transition_rows(findings: Findings, choice: int) -> pd.DataFrame:
    rows, view = findings.table("transitions"), _transition_views(findings)[choice]
    if view == "all, as a grid":
        return rows
    if view == "the main ones":
        likeliest = rows.index.isin(
            rows.dropna(subset="probability").groupby("from")["probability"].idxmax()
        )
        rows = rows[(rows["probability"] >= _SHOWN_FROM) | likeliest]
    elif view != "all, as arrows":
        rows = rows["from " + rows["from"] == view]
    return rows.loc[rows["probability"].nlargest(_MOST_ARROWS).index].sort_index()


def _transitions(findings: Findings, choice: int) -> go.Figure:
    rows, view = findings.table("transitions"), _transition_views(findings)[choice]
    if view == "all, as a grid":
        return draw_transition_grid(rows)
    shown, note = _transition_rows(findings, choice), ""
    if len(shown) == _MOST_ARROWS < len(rows):
        note = f"Thinned: the likeliest {len(shown)} of {len(rows):,} are shown. The grid has all."
    elif view == "the main ones":
        note = (
            f"Thinned: {len(shown)} of {len(rows):,} are shown, those from {_SHOWN_FROM:.0%} up "
            "and each state's likeliest."
        )
    figure = draw_transition_diagram(
        rows.assign(shown=rows.index.isin(shown.index)), findings.table("budget"), findings.colours
    )
    return figure.update_layout(title=note)


TRANSITIONS = Chart(
    "transitions",
    "transitions",
    "Transition diagram",
    "An arrow is as wide as the share of a state's stays that end that way, and has the colour of "
    "the state that it leaves. Circles grow with the share of time.",
    _transitions,
    _transition_views,
    "Show",
    lambda findings: findings.table("transitions")["probability"].notna().any(),
    in_report=2,
    rows=_transition_rows,
    section=Section.STAYS,
    compact=True,
)


def _traced(findings: Findings) -> list[str]:
    return list(findings.table("traces")["parameter"].unique())


def _traced_in_words(findings: Findings) -> list[str]:
    """Each is written `name (level)`."""
    names = (it.partition(" (") for it in _traced(findings))
    return [parameter_in_words(name, level[:-1]) for name, _, level in names]


def _chains(findings: Findings, choice: int) -> go.Figure:
    tables = (findings.table(name) for name in ("traces", "ranks"))
    return draw_chains(*(it[it["parameter"] == _traced(findings)[choice]] for it in tables))


CHAINS = Chart(
    "chains",
    "traces",
    "The sampler's chains",
    "For the parameters that mixed worst. The four traces should overlap with no drift, and each "
    "chain should have about a tenth of its draws in each tenth of the ranks.",
    _chains,
    _traced_in_words,
    "Parameter",
    rows=rows_by("traces", "parameter"),
    section=Section.CHECKS,
)
