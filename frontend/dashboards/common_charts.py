"""Charts that several analyses have."""

import pandas as pd
import plotly.graph_objects as go

from frontend.dashboards.parts import (
    Chart,
    Findings,
)
from frontend.figures.budget import draw_budget, draw_budget_by
from frontend.figures.chains import draw_chains
from frontend.figures.style import colours_of
from frontend.figures.timeline import draw_timeline
from frontend.figures.transition_diagram import draw_transition_diagram
from frontend.figures.transition_grid import draw_transition_grid

_MANY_TRANSITIONS, _SHOWN_FROM = 20, 0.15


def _groups(findings: Findings) -> list[str]:
    return [group for group in findings.table("budget")["group"].unique() if group != "all"]


def _own_shares(findings: Findings) -> pd.DataFrame | None:
    """Of the animals behind the budget, where each lies wholly within any group that is chosen."""
    own = findings.table("budget").query("group == 'animal'").rename(columns={"level": "animal"})
    if findings.selection.animal or own["animal"].nunique() < 2:
        return None
    if findings.selection.group:
        whole, within = (
            it["animal"].value_counts()
            for it in (findings.table("timeline"), findings.selected("timeline"))
        )
        within = within[within > 0]
        return (
            own[own["animal"].isin(within.index)] if within.eq(whole[within.index]).all() else None
        )
    return own


def _budget(findings: Findings, _: int) -> go.Figure:
    """The result has intervals for each animal and each group, but not for other selections."""
    chosen, rows = findings.selection, findings.table("budget")
    key = f"animal={chosen.animal}" if chosen.animal else chosen.group or "all=all"
    if not chosen.timed and not (chosen.animal and chosen.group):
        shown = rows[rows["group"] + "=" + rows["level"] == key]
        return draw_budget(shown, findings.colours, _own_shares(findings))
    bouts = findings.selected("timeline")
    bouts = bouts[bouts["state"].isin(rows["state"])]
    amounts = bouts.groupby("state")["duration_s"].agg(
        "sum" if bouts["duration_s"].any() else "size"
    )
    figure = draw_budget((amounts / amounts.sum()).reset_index(name="share"), findings.colours)
    return figure.update_layout(title="As on the timeline. This selection has no intervals.")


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
        ),
        Chart(
            "budget_by",
            "budget",
            "Activity budget by animal or group",
            "The same shares for each animal, or for each level of a column of your file.",
            lambda findings, choice: draw_budget_by(
                findings.table("budget"), _groups(findings)[choice], findings.colours
            ),
            _groups,
            "By",
        ),
    ]


TIMELINE = Chart(
    "timeline",
    "timeline",
    "Timeline",
    "The state at each moment. Drag across a stretch to look at that alone, here and in the other "
    "figures that follow your selection. A box round one line also chooses its animal.",
    lambda findings, _: draw_timeline(
        findings.selected("timeline"),
        colours_of(findings.summary["palette"]),
        findings.summary["on_clock"],
    ),
    follows=True,
)


def _transition_views(findings: Findings) -> list[str]:
    transitions = findings.table("transitions")
    views = ["all, as arrows", "all, as a grid"]
    if len(transitions) > _MANY_TRANSITIONS:
        views = ["the main ones", *views[::-1]]
    return views + [f"from {state}" for state in transitions["from"].unique()]


def _transitions(findings: Findings, choice: int) -> go.Figure:
    rows, view = findings.table("transitions"), _transition_views(findings)[choice]
    if view == "all, as a grid":
        return draw_transition_grid(rows)
    shown = pd.Series(view == "all, as arrows", rows.index) | ("from " + rows["from"] == view)
    note = ""
    if view == "the main ones":
        shown = (rows["probability"] >= _SHOWN_FROM) | rows.index.isin(
            rows.groupby("from")["probability"].idxmax()
        )
        note = (
            f"Thinned: {shown.sum()} of {len(rows)} are shown, those from {_SHOWN_FROM:.0%} up "
            "and each state's likeliest."
        )
    figure = draw_transition_diagram(
        rows.assign(shown=shown), findings.table("budget"), findings.colours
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
)


def _traced(findings: Findings) -> list[str]:
    return list(findings.table("traces")["parameter"].unique())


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
    _traced,
    "Parameter",
    check=True,
)
