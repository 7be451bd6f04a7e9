"""The map and the tables of where each state happens."""

from collections.abc import Iterator

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import distance, significant
from analysis.models.hidden_states.findings import winding_state
from frontend.dashboards.parts import Chart, Columns, Findings, Section, Table, formatted, listing
from frontend.dashboards.shared.places import backdrop_of
from frontend.figures.style import colours_of
from frontend.figures.tracks.ranges import draw_ranges

_ANY, _MOST_TOGETHER = "any", 3


def _views(findings: Findings) -> dict[str, tuple[str, str]]:
    """Each one's state and group, by its name. The first has every state."""
    pairs = findings.table("ranges")[["state", "group"]].drop_duplicates()
    pairs = pairs.sort_values(
        "group", key=lambda it: it.map({"all": 0, "animal": 2}).fillna(1), kind="stable"
    )
    return {"each state": ("", "all")} | {
        _in_words(state) + ("" if group == "all" else f", by {group}"): (state, group)
        for state, group in pairs.itertuples(index=False)
    }


def _in_words(state: str) -> str:
    return "all states together" if state == _ANY else state


def _rows(findings: Findings, choice: int) -> pd.DataFrame:
    state, group = list(_views(findings).values())[choice]
    rows = findings.table("range_outlines")
    rows = rows[rows["group"] == group]
    if state or (rows["state"] == _ANY).all():
        return rows[rows["state"] == (state or _ANY)]
    return rows[rows["state"] != _ANY]


def _draw(findings: Findings, choice: int) -> go.Figure:
    rows, steps = _rows(findings, choice), findings.table("track")
    if _ANY not in set(rows["state"]):
        steps = steps[steps["state"].isin(rows["state"])]
    if rows["group"].iloc[0] == "all":
        colours = findings.colours | {_in_words(_ANY): "#0072B2"}
        rows = rows.assign(name=rows["state"].map(_in_words))
    else:
        colours, rows = colours_of(list(rows["level"].unique())), rows.assign(name=rows["level"])
    return draw_ranges(rows, colours, steps, backdrop_of(findings))


def _first_view(findings: Findings) -> int:
    """Many states would hide each other, and then the one that may be foraging is shown alone."""
    views = list(_views(findings).values())
    states = {state for state, _ in views} - {"", _ANY}
    wanted = (winding_state(findings), "all")
    return views.index(wanted) if len(states) > _MOST_TOGETHER and wanted in views else 0


def _about_home(findings: Findings) -> str:
    return "Only the time on trips from home counts." if findings.has("trips") else ""


RANGES = Chart(
    "ranges",
    "range_outlines",
    "Where each state happens",
    "The dark areas hold half of a state's time, and the pale ones 95%. Each step counts by its "
    "probability, and each animal the same. These are the ranges of the tracked animals: others "
    "would add to them. ranges.gpkg and ranges.tif have them for a GIS.",
    _draw,
    lambda findings: list(_views(findings)),
    "Show",
    in_report=7,
    rows=_rows,
    remark=_about_home,
    opens_on=_first_view,
    section=Section.PLACES,
)


def range_tables(findings: Findings) -> Iterator[Table]:
    if not findings.has("ranges"):
        return
    rows = findings.table("ranges").query("group != 'animal'")
    cores = rows[rows["percent"] == 50].assign(whole_km2=rows["area_km2"].shift(-1))
    columns: Columns = {
        "State": lambda row: _in_words(row["state"]),
        "Of": lambda row: "all" if row["group"] == "all" else f"{row['group']}={row['level']}",
        "Animals": "animals",
        "50% range (km²)": lambda row: significant(row["area_km2"]),
        "95% range (km²)": lambda row: significant(row["whole_km2"]),
        "Smoothing": lambda row: distance(row["bandwidth_m"]),
    }
    caption = (
        "The areas that hold half and 95% of each state's time, with animals weighing the same. "
        f"The smoothing is the SD of the kernel. {_about_home(findings)}"
    ).strip()
    table = listing("The sizes of the ranges", caption, cores, columns)
    yield table._replace(after="ranges", for_journal=True)
    if findings.has("range_overlaps"):
        yield _overlaps(findings.table("range_overlaps"))


def _overlaps(rows: pd.DataFrame) -> Table:
    def side(state: str, level: str) -> Columns:
        name = "First" if state == "state" else "Second"
        return {
            name: lambda row: (
                _in_words(row[state])
                + ("" if row["group"] == "all" else f", {row['group']}={row[level]}")
            )
        }

    columns: Columns = {
        **side("state", "level"),
        **side("other_state", "other_level"),
        "Range": lambda row: f"{row['percent']}%",
        "Shared (km²)": lambda row: significant(row["shared_km2"]),
        "Of the first": formatted("share_of_first", ".0%"),
        "Of the second": formatted("share_of_other", ".0%"),
    }
    caption = (
        "The area that two ranges share. This is no test: a few animals of one group would also "
        "overlap only in part with a few others of it."
    )
    table = listing("How the ranges overlap", caption, rows, columns, folded=True)
    return table._replace(after="ranges", for_journal=True)
