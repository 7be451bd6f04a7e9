"""Sentences about how treatments differ, and about the size of the next study."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.results import Contents
from analysis.core.wording import effect_on, estimate, listed, unit_of_time
from analysis.models.compare.summary import CompareSummary
from analysis.sequences.findings import describe_budget
from analysis.sequences.trip_findings import describe_trips

# Each one's name, the unit of a value and of a difference, and the factor to those.
MEASURES: dict[str, tuple[str, str, str, float]] = {
    "share": ("share of time", "%", "percentage points", 100),
    "bouts_an_hour": ("rate", "an hour", "an hour", 1),
    "bout_s": ("bout length", "s", "s", 1),
    "latency_s": ("latency", "s", "s", 1),
}
_NONE = 1e-9


def describe(contents: Contents) -> Iterator[str]:
    means = contents.table("means")
    count = means["state"].nunique()
    measures = listed([MEASURES[it][0] for it in MEASURES if it in set(means["measure"])])
    replicates = contents.summary_as(CompareSummary)["replicates"]
    for name, units in replicates.items():
        if (
            contents.has("contrasts")
            and contents.table("contrasts").query("variable == @name")["searched"].any()
        ):
            yield (
                f"The levels of {name} are compared on {measures}, for {count:,} "
                f"behaviour{'s' if count > 1 else ''}, with {units} as the replicates."
            )
    yield from describe_trips(contents)
    yield from describe_budget(contents)


def advise(contents: Contents) -> Iterator[str]:
    yield from _absences(contents)
    yield from _next_study(contents)


def _absences(contents: Contents) -> Iterator[str]:
    """Behind a clear effect, since a latency there is only the cut-off."""
    if not contents.has("contrasts"):
        return
    clear = contents.table("contrasts").query("clear")[["state", "variable"]].drop_duplicates()
    # A mean that holds blocks equal may reach zero though the behaviour was seen.
    values = contents.table("replicate_values").merge(clear)
    values = values.query("measure in ['share', 'bouts_an_hour']")
    most = values.groupby(["state", "variable", "level"], sort=False)["value"].max()
    for state, variable, level in most.index[most < _NONE]:
        yield f"No animal was seen in {state} where {variable} is {level}."


def _next_study(contents: Contents) -> Iterator[str]:
    """For the middle one of the effects, and as many animals in a replicate as there were."""
    if not contents.has("sample_sizes"):
        return
    replicates = contents.summary_as(CompareSummary)["replicates"]
    for name, rows in contents.table("sample_sizes").groupby("variable", sort=False):
        effects = sorted(rows["effect_percent"].unique(), key=abs)
        rows = rows[rows["effect_percent"] == effects[len(effects) // 2]]
        now = contents.table("means").query("variable == @name")["animals_each"].median()
        rows = rows.loc[
            (rows["animals_each"] - now).abs().groupby([rows["state"], rows["measure"]]).idxmin()
        ]
        units = rows["units"].fillna(float("inf")).sort_values().to_numpy()
        fewest, usual, most = (_count(units[at]) for at in (0, len(units) // 2, -1))
        spread = f", and from {fewest} to {most} by the measure" if fewest != most else ""
        each = f" of {now:.0f} animals" if now >= 1.5 else ""
        yield (
            f"To find a change of {rows['effect_percent'].iloc[0]:g}% in one measure that is "
            f"chosen beforehand, four times in five, the next study needs typically {usual} "
            f"{replicates[name]}{each} at each level of {name}{spread}."
        )


def _count(units: float) -> str:
    return f"{units:,.0f}" if units <= 1000 else "over 1,000"


def effects(clear: pd.DataFrame) -> Iterator[str]:
    for row in clear.to_dict("records"):
        name, _, unit, factor = MEASURES[row["measure"]]
        if unit == "s":
            unit, size_s = unit_of_time(row["difference"])
            factor = 1 / size_s
        difference = f"{estimate(row, 'difference', factor=factor)} {unit}"
        cut_off = ", up to its cut-off," if row["measure"] == "latency_s" else ""
        yield effect_on(f"For {row['state']}, the {name}{cut_off}", row, difference)
