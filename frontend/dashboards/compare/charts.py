"""The charts of a comparison of treatments."""

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import length_of_time, unit_of_time
from analysis.models.compare.findings import MEASURES
from analysis.models.compare.power import ENOUGH
from analysis.models.compare.summary import CompareSummary
from frontend.dashboards.parts import Chart, Findings, Section
from frontend.dashboards.shared.bouts import ACTOGRAM, PAUSES
from frontend.dashboards.shared.charts import TIMELINE, budget_charts
from frontend.dashboards.shared.clearest import by_clearness, clearest_first
from frontend.dashboards.shared.ranges import RANGES
from frontend.dashboards.shared.trips import TRIPS
from frontend.figures.bouts.power import draw_power
from frontend.figures.intervals import draw_intervals

_MOST_PANELS, _MOST_DOTS = 24, 3000


def is_a_time(measure: str) -> bool:
    return MEASURES[measure][1] == "s"


def heading(measure: str) -> str:
    """A time's unit goes with its number."""
    name, unit, *_ = MEASURES[measure]
    if measure == "bouts_an_hour":
        return "Bouts an hour"
    return name.capitalize() if is_a_time(measure) else f"{name.capitalize()} ({unit})"


def _views(findings: Findings, table: str, keys: list[str]) -> pd.DataFrame:
    """The clearest effect comes first, but a latency, which is cut off, after other clear ones."""
    views = findings.table(table)[keys].drop_duplicates()
    if not findings.has("contrasts"):
        return views
    contrasts = findings.table("contrasts")
    rank = contrasts["p_value"] - (contrasts["clear"] & (contrasts["measure"] != "latency_s"))
    clearest = contrasts.assign(rank=rank).groupby(keys)["rank"].min()
    return views.join(clearest, on=keys).sort_values("rank", kind="stable")[keys]


def _in_view(rows: pd.DataFrame, view: pd.Series) -> pd.DataFrame:
    return rows[(rows[view.index] == view).all(axis=1)]


def _names(views: pd.DataFrame) -> list[str]:
    names = views["measure"].map(heading).str.lower()
    names = views["state"] + ": " + names if "state" in views else names
    return list(names + ", by " + views["variable"] if views["variable"].nunique() > 1 else names)


def _of_means(findings: Findings) -> pd.DataFrame:
    return _views(findings, "means", ["variable", "measure"])


def _mean_rows(findings: Findings, choice: int) -> pd.DataFrame:
    return _in_view(findings.table("means"), _of_means(findings).iloc[choice])


def _means(findings: Findings, choice: int) -> go.Figure:
    view, rows = _of_means(findings).iloc[choice], _mean_rows(findings, choice)
    if len(contrasts := by_clearness(findings)):
        rows = clearest_first(rows, "state", _in_view(contrasts, view)["state"])
    states, factor, title = (
        rows["state"].unique(),
        MEASURES[view["measure"]][3],
        heading(view["measure"]),
    )
    if is_a_time(view["measure"]):
        unit, size_s = unit_of_time(rows["mean"].median())
        factor, title = 1 / size_s, f"{title} ({unit})"

    def to_draw(own: pd.DataFrame, centre: str) -> pd.DataFrame:
        own = own[own["state"].isin(states[:_MOST_PANELS])].rename(columns={centre: "median"})
        return own.assign(
            **(own.filter(["median", "lower", "upper"]) * factor),
            panel=own["state"],
            name=own["level"],
            colour=own["state"].map(findings.palette),
        )

    dots = None
    if findings.has("replicate_values"):
        dots = to_draw(_in_view(findings.table("replicate_values"), view), "value")
        dots = dots.rename(columns={"replicate": "animal"}).iloc[:: len(dots) // _MOST_DOTS + 1]
    axis = {"title": title, "rangemode": "tozero"}
    figure = draw_intervals(to_draw(rows, "mean"), axis, animals=dots)
    notes = []
    if len(states) > _MOST_PANELS:
        notes.append(f"The first {_MOST_PANELS} behaviours; the table has all.")
    if view["measure"] == "latency_s":
        limit = length_of_time(findings.summary_as(CompareSummary)["latency_limit_s"])
        notes.append(f"A behaviour that came later than {limit}, or never, counts as {limit}.")
    return figure.update_layout(title=" ".join(notes))


def _of_power(findings: Findings) -> pd.DataFrame:
    return _views(findings, "power", ["variable", "state", "measure"])


def _power_rows(findings: Findings, choice: int) -> pd.DataFrame:
    return _in_view(findings.table("power"), _of_power(findings).iloc[choice])


def _power(findings: Findings, choice: int) -> go.Figure:
    rows = _power_rows(findings, choice)
    units = findings.summary_as(CompareSummary)["replicates"][rows["variable"].iloc[0]]
    return draw_power(rows, units, ENOUGH)


CHARTS = [
    Chart(
        "means",
        "means",
        "The treatments side by side",
        "Each level's mean with its 95% interval, over its replicates as small dots. To tell "
        "whether two levels differ, read the table: intervals can overlap when they do.",
        _means,
        lambda findings: _names(_of_means(findings)),
        "Measure",
        rows=_mean_rows,
        section=Section.EFFECTS,
    ),
    Chart(
        "power",
        "power",
        "The power of the next study",
        "The chance that the 95% interval of one difference, chosen beforehand, leaves out zero. "
        "The band shows how unsure this study leaves the variance, and so the power.",
        _power,
        lambda findings: _names(_of_power(findings)),
        "For",
        in_report=4,
        rows=_power_rows,
        section=Section.EFFECTS,
    ),
    TRIPS,
    RANGES,
    *budget_charts("from the variation between replicates"),
    ACTOGRAM,
    PAUSES,
    TIMELINE,
]
