"""Which column plays which role: one table of names for every vendor."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from tracks.errors import InputError, quoted

Kind = Literal["gps", "ethogram"]

# Names are compared without case, punctuation or a trailing unit. Earlier names win.
_ANIMAL = (
    "individuallocalidentifier animal animalid animalname individual individualid subject "
    "subjectid focal focalname focalanimal bird birdid hen henid mouse mouseid rat ratid fish "
    "fishid cow cowid pig pigid ferret ferretid"
)
_TIME = (
    "timestamp utcdatetime datetimeutc datetimegmt timestamputc datetime gpsfixtime "
    "acquisitiontime fixtime utctime timeutc gmttime time"
)
_DATE = "date utcdate dateutc gmtdate"
_NAMES: dict[Kind, dict[str, str]] = {
    "gps": {
        "animal": f"{_ANIMAL} taglocalidentifier deviceid deviceinfoserial devicename idcollar "
        "collarid tagid tag id",
        "track": "track trackid trip tripid",
        "time": _TIME,
        "date": _DATE,
        "longitude": "locationlong gpslongitude longitude lon long lng",
        "latitude": "locationlat gpslatitude latitude lat",
        "x": "x easting utmeasting utmx",
        "y": "y northing utmnorthing utmy",
        "altitude": "heightabovemsl mslaltitude heightaboveellipsoid gpsaltitude altitude alt "
        "height elevation",
        "terrain": "terrain slopeposition",
        "hdop": "hdop gpshdop",
        "label": "label behaviour behavior behaviouralclassification",
    },
    "ethogram": {
        "animal": f"{_ANIMAL} id",
        "observation": "observation observationid session sessionid trial trialid recording video "
        "file filename",
        "behaviour": "behaviour behavior state activity zone cage chamber location area action "
        "label",
        "time": f"{_TIME} entrytime elapsed",
        "date": f"{_DATE} day",
        "start": "start starttime begin onset timestart from",
        "end": "end endtime stop stoptime offset timeend to",
        "duration": "duration dur stay boutlength boutduration",
        "next": "next nextbehaviour nextbehavior nextstate nextactivity nextzone nextcage "
        "nextchamber nextlocation",
        "censored": "censored cens",
    },
}
ROLES: dict[Kind, tuple[str, ...]] = {kind: tuple(names) for kind, names in _NAMES.items()}
ALL_ROLES = tuple(dict.fromkeys(ROLES["gps"] + ROLES["ethogram"]))

_UNITS = {
    spelling: unit
    for unit, spellings in {
        "ms": "ms msec millis milliseconds",
        "s": "s sec secs second seconds",
        "min": "min mins minute minutes",
        "h": "h hr hrs hour hours",
        "d": "d days",
        "m": "m metres meters",
        "ft": "ft feet",
        "deg": "deg degrees",
    }.items()
    for spelling in spellings.split()
}


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def unit_of(name: str) -> str | None:
    """The unit that ends a name such as `duration_s` or `Altitude (ft)`."""
    parts = words(name)
    return _UNITS.get(parts[-1]) if len(parts) > 1 else None


def _spellings(name: str) -> set[str]:
    parts = words(name)
    return {"".join(parts), "".join(parts[:-1] if unit_of(name) else parts)}


def guess_roles(columns: Iterable[str], kind: Kind) -> dict[str, str]:
    spellings = {column: _spellings(column) for column in columns}
    roles = {}
    for role, names in _NAMES[kind].items():
        matches = (
            column for name in names.split() for column in spellings if name in spellings[column]
        )
        if column := next(matches, None):
            roles[role] = column
    return roles


def guess_kind(columns: Sequence[str], chosen: Mapping[str, str]) -> Kind:
    gps = guess_roles(columns, "gps").keys() | {role for role in chosen if chosen[role]}
    has_behaviour = "behaviour" in guess_roles(columns, "ethogram") or chosen.get("behaviour")
    if gps & {"longitude", "latitude"} or (gps >= {"x", "y"} and not has_behaviour):
        return "gps"
    return "ethogram"


def find_column(name: str, columns: Sequence[str]) -> str | None:
    """The column that a person means by `name`, forgiving case and stray spaces."""
    alike = [column for column in columns if column.casefold() == name.strip().casefold()]
    return name if name in columns else alike[0] if len(alike) == 1 else None


def assign_roles(columns: Sequence[str], kind: Kind, chosen: Mapping[str, str]) -> dict[str, str]:
    """The user's choices, and a guess among the remaining columns for every other role."""
    roles = {}
    for role, name in chosen.items():
        if not name:
            continue
        if role not in ROLES[kind]:
            raise InputError(
                f"The role '{role}' does not apply to {kind} data. "
                f"Use one of: {' '.join(ROLES[kind])}."
            )
        if (column := find_column(name, columns)) is None:
            raise InputError(
                f"There is no column '{name}' to use as {role}. "
                f"Choose one of {quoted(columns, 40)}."
            )
        roles[role] = column
    guessed = guess_roles([column for column in columns if column not in roles.values()], kind)
    roles |= {role: column for role, column in guessed.items() if role not in chosen}
    return {role: roles[role] for role in ROLES[kind] if role in roles}
