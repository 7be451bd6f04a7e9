"""The chart and the tables of trips from home."""

from collections.abc import Iterator

import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import Row, estimate, significant
from analysis.sequences.groups import BY
from analysis.sequences.trip_findings import MEASURES
from frontend.dashboards.parts import Chart, Columns, Findings, Section, Table, formatted, listing
from frontend.dashboards.shared.differences import TESTED, TESTED_CAPTION
from frontend.figures.tracks.trips import draw_trips
from tracks.clock import Clock, zone_name

_MOST_TRIPS = 300


def _groupings(findings: Findings) -> list[str]:
    return [*(name for name in findings.table("trips") if name.startswith(BY)), "animal"]


def _draw(findings: Findings, choice: int) -> go.Figure:
    return draw_trips(findings.table("trips"), _groupings(findings)[choice])


TRIPS = Chart(
    "trips",
    "trips",
    "Trips from home",
    "A dot for each trip. An open one was not tracked whole, so it may have lasted longer and gone "
    "further, and the means leave it out.",
    _draw,
    lambda findings: [name.removeprefix(BY) for name in _groupings(findings)],
    "Colour by",
    section=Section.PLACES,
)


def _heading(measure: str) -> str:
    name, unit, _ = MEASURES[measure]
    return f"{name.capitalize()} ({unit})"


def _in_units(row: Row, centre: str) -> str:
    return estimate(row, centre, factor=MEASURES[row["measure"]][2])


def trip_tables(findings: Findings) -> Iterator[Table]:
    if findings.has("trip_means"):
        yield _means(findings)._replace(after="trips", for_journal=True)
    if findings.has("trip_contrasts"):
        columns: Columns = {
            "Measure": lambda row: _heading(row["measure"]),
            "Comparison": lambda row: f"{row['variable']}: {row['level']} less {row['versus']}",
            "Difference (95% CI)": lambda row: _in_units(row, "difference"),
            **TESTED,
        }
        caption = (
            f"Of the complete trips. {TESTED_CAPTION} Only the groups that you asked to compare, "
            "or to give budgets by, are judged."
        )
        rows = findings.table("trip_contrasts")
        table = listing("How trips differ between groups", caption, rows, columns)
        is_asked = bool(rows["searched"].any())
        yield table._replace(
            after="trips", for_journal=is_asked, folded=table.folded or not is_asked
        )
    if findings.has("trips"):
        yield _each(findings)._replace(after="trips")


def _means(findings: Findings) -> Table:
    trips, rows = findings.table("trips").query("complete"), []
    for (name, level), own in findings.table("trip_means").groupby(
        ["variable", "level"], sort=False
    ):
        count = (trips[BY + name] == level).sum() if BY + name in trips else len(trips)
        means = [_in_units(row, "mean") for row in own.to_dict("records")]
        group = "all" if name == "all" else f"{name}={level}"
        rows.append([group, own["replicates"].iloc[0], f"{count:,}", *means])
    caption = (
        "Of the complete trips, with 95% intervals. Each animal's trips are averaged first, so "
        "that one that made many counts no more than another."
    )
    return Table(
        "The average trip", caption, ["Of", "Replicates", "Trips", *map(_heading, MEASURES)], rows
    )


def _each(findings: Findings) -> Table:
    trips, clock = findings.table("trips"), findings.clock
    rows = trips.head(_MOST_TRIPS)
    starts = Clock(clock["zone"] if clock else "UTC").read(
        pd.to_datetime(rows["start"], utc=True, format="ISO8601")
    )
    columns: Columns = {
        "Animal": "animal",
        "Trip": "trip",
        f"Start ({zone_name(clock) if clock else 'UTC'})": formatted("start", "%Y-%m-%d %H:%M"),
        _heading("duration_s"): lambda row: significant(row["duration_s"] / 3600),
        _heading("max_distance_m"): lambda row: significant(row["max_distance_m"] / 1000),
        _heading("length_m"): lambda row: significant(row["length_m"] / 1000),
        "Complete": lambda row: "yes" if row["complete"] else "no",
    }
    caption = "From the last fix at home to the first one back. The length is from fix to fix."
    if len(trips) > len(rows):
        caption += f" These are the first {_MOST_TRIPS}; trips.csv has all."
    return listing("Each trip", caption, rows.assign(start=starts), columns, folded=True)
