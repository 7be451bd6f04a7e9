"""The charts and the tables of flight heights, and of the time at sites."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from analysis.core.wording import Row, distance, estimate, significant
from analysis.models.hidden_states.base_specs import Tallying
from analysis.sequences.summary import SequencesSummary
from frontend.dashboards.parts import (
    Chart,
    Columns,
    Findings,
    Section,
    Table,
    chosen,
    distinct,
    listing,
    rows_by,
)
from frontend.dashboards.shared.places import backdrop_of
from frontend.figures.tracks.risk import draw_heights, draw_risk_map

# Each one's heading, and the factor to its unit.
_OF_FLIGHT = {
    "hours": ("Hours tracked", 1),
    "median_height_m": ("Median height (m)", 1),
    "share_in_band": ("In the band (%)", 100),
    "speed_m_s": ("Ground speed (m/s)", 1),
}
_BY_LIGHT = {
    "share_by_day": ("Flight, of the day (%)", 100),
    "share_by_night": ("Flight, of the night (%)", 100),
    "night_activity": ("Flight by night over that by day (%)", 100),
}
_BAND_INPUTS = {
    "flt_speed_pars": "Flight speed (m/s)",
    "prop_crh_pars": "Share of flight at risk height",
    "noct_act_pars": "Activity by night",
}
_MOST_ROWS = 300


def band_of(findings: Findings) -> tuple[float, float] | None:
    return Tallying(height_band=findings.summary_as(SequencesSummary).get("height_band")).band_m()


def was_assessed(findings: Findings) -> bool:
    """Whether a band or a site was asked for."""
    return findings.has("exposure")


def _heights(findings: Findings, _: int) -> go.Figure:
    return draw_heights(findings.table("flight_heights"), findings.colours, band_of(findings))


def _about_errors(findings: Findings) -> str:
    if findings.states_from == "flight":
        return "They are true heights, as the flight model tells them from the errors of GPS."
    return "They are as measured, so errors of GPS spread them; the flight model takes those out."


def _risk_map(findings: Findings, choice: int) -> go.Figure:
    import shapely  # Slow to import.

    cells, frame = chosen(findings, "risk_map", "view", choice), np.empty((0, 2))
    if choice and findings.has("site_outlines"):
        outlines = findings.table("site_outlines").set_index("site")["outline"]
        frame = shapely.bounds(shapely.from_wkt(outlines[cells["view"].iloc[0]])).reshape(2, 2)
    corners = pd.DataFrame(frame, columns=["longitude", "latitude"])
    figure = draw_risk_map(cells, corners, backdrop_of(findings))
    return figure.update_layout(title=f"Cells of {distance(cells['cell_m'].iloc[0])}.")


HEIGHTS = Chart(
    "heights",
    "flight_heights",
    "Heights of flight",
    "The share of each mode's time in each class of height, with 95% intervals. The top class "
    "holds all that is higher, and any band that you chose is shaded.",
    _heights,
    remark=_about_errors,
    section=Section.PLACES,
)
RISK_MAP = Chart(
    "risk_map",
    "risk_map",
    "Where flight lay within the band",
    "The tracked animals' time in flight at those heights, in cells of equal area. A blank cell "
    "had none of theirs, which says little about animals without a tag.",
    _risk_map,
    distinct("risk_map", "view"),
    "Around",
    in_report=6,
    rows=rows_by("risk_map", "view"),
    section=Section.PLACES,
)


def _name(state: str) -> str:
    return {"any_flight": "all flight", "any": "all states"}.get(state, state)


def risk_tables(findings: Findings) -> Iterator[Table]:
    if findings.has("flight"):
        yield from _flight(findings)
    if inputs := [name for name in _BAND_INPUTS if findings.has(name)]:
        rows = [
            [_BAND_INPUTS[name], *map(significant, findings.table(name).iloc[0]), f"{name}.csv"]
            for name in inputs
        ]
        caption = (
            "As stochLAB names and takes them. The speed's SD is that between steps, and the "
            "others' is that of the estimate. Any draws of the heights are in site_fhd_boots.csv. "
            "Densities, avoidance and the turbines come from elsewhere."
        )
        header = ["Input", "Mean", "SD", "File"]
        yield Table("For a Band collision model", caption, header, rows, after="heights")
    if findings.has("sites"):
        yield _sites(findings)._replace(after="risk_map", for_journal=True)
    if findings.has("site_hours"):
        yield _by_month(findings)._replace(after="risk_map", for_journal=True)


def _flight(findings: Findings) -> Iterator[Table]:
    rows = findings.table("flight")
    cells = {(it["state"], it["quantity"]): it for it in rows.to_dict("records")}

    def cell(state: str, quantity: str) -> str:
        row = cells.get((state, quantity))
        return estimate(row, "value", factor=(_OF_FLIGHT | _BY_LIGHT)[quantity][1]) if row else ""

    def replicates(state: str) -> str:
        return str(rows["replicates"][rows["state"] == state].iloc[-1])

    shown = [it for it in _OF_FLIGHT if it in set(rows["quantity"])]
    body = [
        [_name(state), replicates(state), *(cell(state, it) for it in shown)]
        for state in rows["state"].unique()
    ]
    caption = (
        "For animals like these, with 95% intervals. Heights are above the ground. The speed is "
        "from fix to fix, and so is too low where birds circle or turn between fixes."
    )
    header = ["Mode", "Replicates", *(_OF_FLIGHT[it][0] for it in shown)]
    yield Table("Flight", caption, header, body, after="heights", for_journal=True)
    if ("any_flight", "share_by_night") in cells:
        body = [
            [heading, cells["any_flight", name]["replicates"], cell("any_flight", name)]
            for name, (heading, _) in _BY_LIGHT.items()
            if ("any_flight", name) in cells
        ]
        caption = "Night runs from sunset to sunrise, and only its tracked time counts."
        header = ["", "Replicates", "Estimate (95% CI)"]
        yield Table(
            "Flight by day and night", caption, header, body, after="heights", for_journal=True
        )


def _counted(findings: Findings) -> str:
    band = band_of(findings)
    what = "in flight" if findings.has("flight") else "in any state"
    return f"{what} at {band[0]:g} to {band[1]:g} m above the ground" if band else what


def _sites(findings: Findings) -> Table:
    def share(row: Row) -> str:
        ends = {"lower": row["share_lower"], "upper": row["share_upper"]}
        return estimate({**row, **ends}, "share", factor=100)

    columns: Columns = {
        "Site": "site",
        "Area (km²)": lambda row: significant(row["area_km2"]),
        "Nearest fix": lambda row: "" if pd.isna(it := row["nearest_fix_m"]) else distance(it),
        "Animals there": "animals",
        **_hours_columns(findings),
        "In 100 h tracked": share,
    }
    rows = findings.table("sites")
    caption = (
        f"Time {_counted(findings)}, with 95% intervals. The hours are of these very tracks. The "
        f"last column is for animals like these, and rests on {rows['replicates'].iloc[0]}."
    )
    return listing("Time at each site", caption, rows, columns)


def _hours_columns(findings: Findings) -> Columns:
    columns: Columns = {
        "Hours at risk" if band_of(findings) else "Hours": lambda row: estimate(row, "hours")
    }
    if band_of(findings):
        columns["Hours at any height"] = lambda row: significant(row["at_any_height_h"])
    return columns | {"Hours tracked": lambda row: significant(row["tracked_h"])}


def _by_month(findings: Findings) -> Table:
    rows = findings.table("site_hours").query("month != 'all'")
    total = rows["state"].iloc[-1]
    counts = (
        rows["state"].isin(findings.table("flight")["state"]) if findings.has("flight") else True
    )
    is_visited = rows.groupby("site")["at_any_height_h"].transform("any")
    rows = rows[is_visited & ((rows["state"] == total) | (counts & (rows["at_any_height_h"] > 0)))]
    columns: Columns = {
        "Site": "site",
        "Month": "month",
        "Mode": lambda row: _name(row["state"]),
        **_hours_columns(findings),
    }
    caption = (
        f"These tracks' time {_counted(findings)}, with 95% intervals from the doubt about states "
        "and heights. A month that is not listed was not tracked."
    )
    if len(rows) > _MOST_ROWS:
        caption += f" These are the first {_MOST_ROWS} rows; site_hours.csv has all."
    return listing("Time by site, month and mode", caption, rows.head(_MOST_ROWS), columns)
