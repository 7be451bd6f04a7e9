"""The columns of GPS tracks, and the signs that a table holds some."""

import pandas as pd

from tracks.reading.names import (
    ANIMAL_OR_TAG_NAMES,
    CLOCK_NAMES,
    DATE_NAMES,
    LATITUDE_NAMES,
    Y_NAMES,
)
from tracks.reading.roles import Roles, guess_by_name, has_role

NAMES = {
    "animal": ANIMAL_OR_TAG_NAMES,
    "track": "track trackid trip tripid",
    "time": CLOCK_NAMES,
    "date": DATE_NAMES,
    "longitude": "locationlong locationlon gpslongitude longitude lon long lng",
    "latitude": LATITUDE_NAMES,
    "x": "x easting utmeasting utmx",
    "y": Y_NAMES,
    "altitude": "heightabovemsl heightabovemeansealevel heightmsl mslaltitude altitudemsl "
    "heightaboveellipsoid "
    "gpsaltitude altitude alt height elevation ele altitudeagl heightaboveground",
    "vertical_error": "verticalerrornumerical vaccuracy verticalaccuracy verticalerror",
    "terrain": "terrain slopeposition",
    "hdop": "hdop gpshdop gpshorizontaldilution horizontaldilution",
    "fix_type": "gpsfixtype gpsfixtyperaw eobstypeoffix typeoffix fixtype fixstatus "
    "gpsfixattempt nav fix",
    "label": "label behaviour behavior behaviouralclassification",
}


def has_degrees(table: pd.DataFrame, chosen: Roles) -> bool:
    """Whether a column was chosen as, or is named like, either a longitude or a latitude."""
    return any(has_role(table, chosen, NAMES, role) for role in ("longitude", "latitude"))


def may_have_positions(table: pd.DataFrame, chosen: Roles) -> bool:
    """Whether there are x and y, or two columns whose first rows look like precise degrees."""
    if all(has_role(table, chosen, NAMES, role) for role in ("x", "y")):
        return True
    # With no names to go by, two columns of long decimals are likely to be coordinates.
    precise = table.head(20).apply(lambda cells: cells.str.fullmatch(r"-?\d{1,3}[.,]\d{5,}").any())
    return bool(precise.sum() >= 2)


def guess_roles(table: pd.DataFrame, chosen: Roles) -> dict[str, str]:
    """A column for each role by its name. Degrees displace x and y, unless both were chosen."""
    guesses = guess_by_name(table, NAMES, {})
    if not {*guesses, *chosen} >= {"longitude", "latitude"}:
        return guesses
    # Beside those, x and y are as often accelerations as coordinates.
    unwanted = ("longitude", "latitude") if chosen.keys() >= {"x", "y"} else ("x", "y")
    return {role: column for role, column in guesses.items() if role not in unwanted}
