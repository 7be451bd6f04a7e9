"""The charts of a comparison of budgets."""

import plotly.graph_objects as go

from frontend.dashboards.parts import (
    Chart,
    Findings,
    Section,
    chosen,
    distinct,
    rows_by,
)
from frontend.dashboards.shared.charts import CHAINS, TIMELINE, budget_charts
from frontend.dashboards.shared.clearest import by_clearness, clearest_first
from frontend.dashboards.shared.ranges import RANGES
from frontend.dashboards.shared.trips import TRIPS
from frontend.figures.budget import draw_estimates
from frontend.figures.intervals import draw_intervals
from frontend.figures.words import term_in_words

_MOST_LEVELS_DRAWN = 60


def _estimates(findings: Findings, _: int) -> go.Figure:
    rows = clearest_first(findings.table("estimates"), "state", by_clearness(findings).get("state"))
    own = findings.table("own_shares") if findings.has("own_shares") else rows.head(0)
    return draw_estimates(rows, own, findings.colours)


def _random_effects(findings: Findings, choice: int) -> go.Figure:
    rows = chosen(findings, "random_effects", "grouping", choice)
    rows = rows.groupby("state", sort=False).head(_MOST_LEVELS_DRAWN)
    rows = rows.assign(
        panel=rows["state"],
        name=(rows["level"] + (":" + rows["term"]).where(rows["term"] != "Intercept", "")).map(
            term_in_words
        ),
        colour=rows["state"].map(findings.colours),
    )
    return draw_intervals(rows, {"title": "Effect on the log odds"}, reference=0)


CHARTS = [
    Chart(
        "estimates",
        "estimates",
        "Estimated shares by group",
        "Each group's share with its 95% interval, over the animals' own as small dots. To tell "
        "whether two groups differ, read the table of contrasts: intervals can overlap when they "
        "do.",
        _estimates,
        section=Section.EFFECTS,
    ),
    Chart(
        "random_effects",
        "random_effects",
        "Random effects",
        "How far each animal or other level lies from the typical one, with 95% intervals. The "
        f"first {_MOST_LEVELS_DRAWN} are drawn; random_effects.csv has all.",
        _random_effects,
        lambda findings: list(map(term_in_words, distinct("random_effects", "grouping")(findings))),
        "Of",
        rows=rows_by("random_effects", "grouping"),
        section=Section.DETAILS,
    ),
    *budget_charts("taken from the data alone, with no state left out"),
    TRIPS,
    RANGES,
    TIMELINE,
    CHAINS,
]
