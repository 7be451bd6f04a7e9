"""What the states of any tracks say about places: risk, trips and ranges."""

from collections.abc import Iterator

from frontend.dashboards.parts import Findings, Section, Table, within
from frontend.dashboards.shared.exposure import exposure_tables
from frontend.dashboards.shared.ranges import range_tables
from frontend.dashboards.shared.risk import band_of, risk_tables
from frontend.dashboards.shared.trips import trip_tables


def place_tables(findings: Findings) -> list[Table]:
    tables = [*risk_tables(findings), *trip_tables(findings), *range_tables(findings)]
    if findings.has("exposure"):
        tables += exposure_tables(findings)
    return within(Section.PLACES, *tables)


def place_methods(findings: Findings) -> Iterator[str]:
    if findings.has("homes"):
        homes = findings.table("homes")
        if (homes["source"] == "found").any():
            yield (
                "Where no home was given, we took the place at which an animal's time, times its "
                "number of returns, was greatest."
            )
        yield (
            f"A trip stayed beyond {homes['radius_m'].iloc[0] / 1000:g} km from home for at least "
            f"{homes['min_trip_s'].iloc[0] / 60:g} min."
        )
    if findings.has("trip_means"):
        yield (
            "We averaged the complete trips within animals, and took intervals and differences "
            "from Student's t on the replicates' means."
        )
    if findings.has("ranges"):
        away = " on trips" if findings.has("trips") else ""
        yield (
            "Ranges were the contours of a Gaussian kernel density, on a Lambert equal-area grid, "
            f"that held 50% and 95% of a state's time{away}. Steps were weighted by the state's "
            "probability, and animals equally. We chose each state's bandwidth by cross-validation "
            "between alternate tenths of each track, up to the reference bandwidth."
        )
    if findings.has("flight"):
        flown = findings.table("flight")["state"].unique()[:-1]
        yield f"We counted as flight: {', '.join(flown)}."
    if band := band_of(findings):
        yield (
            f"We counted the time at {band[0]:g} to {band[1]:g} m above the ground in each draw of "
            "the states and heights, taking each step as straight."
        )
