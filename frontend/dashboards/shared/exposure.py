"""The tables of time in a band of heights or an area."""

from collections.abc import Callable, Iterator

import pandas as pd

from analysis.core.wording import Row, estimate, time_estimate
from frontend.dashboards.parts import Findings, Table


def exposure_tables(findings: Findings) -> Iterator[Table]:
    table = findings.table("exposure").sort_values("group", kind="stable")
    # An earlier result has its band in its spec alone.
    summary = findings.summary
    band = f"{summary.get('height_band') or summary['spec'].get('height_band')} m"
    zones = {"band": f"at {band}", "area": "in the area", "band_and_area": f"at {band} in the area"}
    table, header = table.assign(zone=table["zone"].map(zones)), ["", *table["state"].unique()]
    if "share" in table:
        caption = (
            "Percent of an animal's tracked time, with 95% intervals. The rows for all are of "
            "animals like these: each weighs the same, and the intervals rest on "
            f"{table['replicates'].iloc[0]}, and on the doubt about states and altitudes."
        )
        shares = table.assign(lower=table["share_lower"], upper=table["share_upper"])
        rows = _rows(shares, lambda row: estimate(row, "share", "\n", 100))
        yield Table("Share of time in the band or area", caption, header, rows)
    caption = (
        "The time in these very tracks' modelled steps, with 95% intervals that carry the doubt "
        "about states and altitudes. Heights are above the ground. Time between segments is not "
        "counted."
    )
    rows = _rows(table, lambda row: time_estimate(row, "seconds").replace(" (", "\n("))
    yield Table("Time in the band or area", caption, header, rows)


def _rows(table: pd.DataFrame, cell: Callable[[Row], str]) -> list[list[str]]:
    return [
        [f"{level}\n{zone}", *map(cell, own.to_dict("records"))]
        for (zone, _, level), own in table.groupby(["zone", "group", "level"], sort=False)
    ]
