"""What a dataset holds, for a person to check: in figures, and as a sketch."""

from typing import Any

import pandas as pd

from tracks.dataset import Dataset
from tracks.ethograms.budgets import channels, counted, denominator
from tracks.ethograms.uncoded import UNCODED, is_blank
from tracks.gps.step_rules import preview_choices
from tracks.reading.times import to_instants

_SKETCH_ROWS = 4000
_SKETCH_LINES = 12


def summarise(dataset: Dataset) -> dict[str, Any]:
    """What `ethostate inspect --json` prints."""
    table = dataset.table
    summary = {
        **dataset.outline(),
        **account(dataset),
        "animals": sorted(table["animal"].unique()),
    }
    if dataset.kind == "gps":
        summary |= {
            "height_datum": dataset.height_datum,
            "step_choices": preview_choices(table, dataset.fixed_step_s),
        }
        span = [table["time"].min(), table["time"].max()]
    else:
        summary |= _ethogram(dataset)
        ends = [table["start_s"].min(), (table["start_s"] + table["duration_s"]).max()]
        span = list(to_instants(pd.Series(ends)))
    if dataset.on_clock:
        summary["first"], summary["last"] = (time.isoformat() for time in span)
    return summary


def account(dataset: Dataset) -> dict[str, Any]:
    """What became of the files' rows, and by which choices."""
    return {
        "rows": dataset.rows,
        "kept": dataset.rows - sum(dataset.dropped.values()),
        "dropped": dataset.dropped,
        "assumptions": dataset.assumptions,
        "options": dataset.options,
    }


def behaviours(dataset: Dataset) -> list[str]:
    """All of an ethogram's, in the order in which they take their colours."""
    table = dataset.table[["behaviour", "kind"]].drop_duplicates()
    minor = ~table["kind"].isin(["state", "scan"]) | (table["behaviour"] == UNCODED)
    return list(table.assign(minor=minor).sort_values(["minor", "behaviour"])["behaviour"].unique())


def _ethogram(dataset: Dataset) -> dict[str, Any]:
    table = dataset.table.assign(counted=counted(dataset))
    by_animal = _budget(table, ["animal"])
    return {
        "observations": table["observation"].nunique(),
        "palette": behaviours(dataset),
        "channels": channels(dataset),
        "denominator": denominator(dataset),
        "budget": [row for row in by_animal if row["kind"] != "uncoded"],
        "totals": _budget(table, []),
    }


def _budget(table: pd.DataFrame, within: list[str]) -> list[dict[str, Any]]:
    shares = table["counted"] / table.groupby([*within, "channel"])["counted"].transform("sum")
    groups = table.assign(share=shares).groupby([*within, "channel", "behaviour", "kind"])
    budget = groups["duration_s"].agg(bouts="size", seconds="sum")
    budget = budget.assign(share=groups["share"].sum(min_count=1)).round(6)
    return list(budget.astype(object).where(budget.notna(), None).reset_index().to_dict("records"))


def sketch(dataset: Dataset) -> pd.DataFrame:
    """A few thousand rows for a small plot: fixes from all over, or the first bouts."""
    table = dataset.table
    if dataset.kind == "gps":
        return dataset.with_own_axes(
            table[["animal", "longitude", "latitude"]].iloc[:: len(table) // _SKETCH_ROWS + 1]
        )
    table = table[~is_blank(table)]
    table = table[table["observation"].isin(table["observation"].unique()[:_SKETCH_LINES])]
    began_s = table.groupby("observation")["start_s"].transform("min") * dataset.on_clock
    table = table.assign(start_s=table["start_s"] - began_s)
    table = table.nsmallest(_SKETCH_ROWS, "start_s").sort_index()
    return table[["observation", "channel", "behaviour", "start_s", "duration_s"]]
