"""What columns are called: one table of names for each role, whoever wrote the file."""

import functools
import re
from collections.abc import Iterable, Sequence
from typing import Literal

Kind = Literal["gps", "ethogram"]

# Names are compared without case, punctuation or a trailing unit. Earlier names win.
_ANIMAL = (
    "individuallocalidentifier animal animalid animalname individual individualid individualname "
    "subject subjectid subjectname focal focalname focalanimal focalid bird birdid hen henid mouse "
    "mouseid rat ratid fish fishid cow cowid pig pigid ferret ferretid ferrid patient patientid"
)
TAG_NAMES = (
    "taglocalidentifier deviceid deviceinfoserial devicename idcollar collarid collar "
    "tagserialnumber tagid tag loggerid ctn"
)
_TIME = (
    "timestamp utcdatetime datetimeutc datetimegmt timestamputc datetime gpsfixtime "
    "acquisitiontime timestampoffix utctimestamp fixtime utctime timeutc gmttime timegmt time "
    "localdatetime datetimelocal localtime timelocal"
)
_DATE = "utcdate dateutc gmtdate dategmt date localdate datelocal"
NAMES: dict[Kind, dict[str, str]] = {
    "gps": {
        "animal": f"{_ANIMAL} {TAG_NAMES} id",
        "track": "track trackid trip tripid",
        "time": _TIME,
        "date": _DATE,
        "longitude": "locationlong locationlon gpslongitude longitude lon long lng",
        "latitude": "locationlat gpslatitude latitude lat",
        "x": "x easting utmeasting utmx",
        "y": "y northing utmnorthing utmy",
        "altitude": "heightabovemsl heightmsl mslaltitude altitudemsl heightaboveellipsoid "
        "gpsaltitude altitude alt height elevation ele altitudeagl heightaboveground",
        "vertical_error": "verticalerrornumerical vaccuracy verticalaccuracy verticalerror",
        "terrain": "terrain slopeposition",
        "hdop": "hdop gpshdop gpshorizontaldilution horizontaldilution",
        "fix_type": "gpsfixtype gpsfixtyperaw eobstypeoffix typeoffix fixtype fixstatus "
        "gpsfixattempt nav fix",
        "label": "label behaviour behavior behaviouralclassification",
    },
    "ethogram": {
        "animal": f"{_ANIMAL} id",
        "observation": "observation observationid session sessionid trial trialid recording video "
        "file filename hendate ferrdays",
        "behaviour": "behaviour behavior behaviours behaviors state activity zone cage chamber "
        "location area action label annotation prediction class syllable context event type",
        "time": f"timerelativesf timerelativehmsf timerelativehms {_TIME} entrytime elapsed",
        "date": f"{_DATE} day",
        "start": "start starttime begin begintime onset timestart timein tstart from",
        "end": "end endtime stop stoptime offset timeend tstop to",
        "duration": "duration durationsf dur stay boutlength boutduration",
        "next": "next nextbehaviour nextbehavior nextstate nextactivity nextzone nextcage "
        "nextchamber nextlocation zonenext locnext statenext behaviournext behaviornext",
        "censored": "censored cens",
        "event": "event status ended died dead",
        "status": "behaviortype behaviourtype eventtype status startstop event type",
        "frame": "frame frames framenumber frameindex frameidx frameno frameid",
        "channel": "channel tier",
        "rater": "rater raterid observer observerid coder coderid scorer annotator experimenter",
    },
}
ROLES: dict[Kind, tuple[str, ...]] = {kind: tuple(names) for kind, names in NAMES.items()}
ALL_ROLES = tuple(dict.fromkeys(ROLES["gps"] + ROLES["ethogram"]))
_ROLE_NAMES = {name for kind in NAMES.values() for names in kind.values() for name in names.split()}

_UNITS = {
    spelling: unit
    for unit, spellings in {
        "ms": "ms msec millis milliseconds",
        "s": "s sec secs second seconds",
        "min": "min mins minute minutes",
        "h": "h hr hrs hour hours",
        "d": "d days",
        "frame": "frame frames",
        "m": "m metres meters",
        "ft": "ft feet",
        "deg": "deg degrees dd",
    }.items()
    for spelling in spellings.split()
}
_OFFSET = re.compile(r"(?i)(?:UTC|GMT) ?([-+]) ?(0?\d|1[0-4])(?::?([0-5]\d))?(?![\d:])")


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


@functools.lru_cache(maxsize=4096)
def plain(name: str) -> str:
    return "".join(words(name))


def unit_of(name: str) -> str | None:
    """The unit that ends a name such as `duration_s` or `Altitude (ft)`."""
    parts = words(name)
    return _UNITS.get(parts[-1]) if len(parts) > 1 else None


def offset_in(name: str) -> str | None:
    """The zone in a name such as `Time (GMT+2)`, as pandas spells it."""
    match = _OFFSET.search(name)
    return f"UTC{match[1]}{int(match[2]):02}:{match[3] or '00'}" if match else None


def matching(names: str, columns: Iterable[str]) -> list[str]:
    """The columns that have one of the space-separated names, in the names' order."""
    ranks = _ranks(names)
    found = {}
    for column in columns:
        if known := [ranks[spelling] for spelling in _spellings(column) if spelling in ranks]:
            found[column] = min(known)
    return sorted(found, key=found.__getitem__)


def names_a_role(cell: str) -> bool:
    return not _ROLE_NAMES.isdisjoint(_spellings(cell))


@functools.lru_cache(maxsize=256)
def _ranks(names: str) -> dict[str, int]:
    return {name: rank for rank, name in reversed(list(enumerate(names.split())))}


@functools.lru_cache(maxsize=4096)
def _spellings(column: str) -> tuple[str, str]:
    """With its unit, and without."""
    parts = words(_OFFSET.sub("", column))
    return "".join(parts), "".join(parts[:-1] if unit_of(column) else parts)


def named(names: str, columns: Iterable[str]) -> str | None:
    return next(iter(matching(names, columns)), None)


def find_column(name: str, columns: Sequence[str]) -> str | None:
    """The column that a person means, forgiving case, punctuation and a unit, or by its number."""
    if name in columns:
        return name
    if len(alike := [column for column in columns if plain(column) == plain(name)]) == 1:
        return alike[0]
    if len(alike := matching(plain(name), columns)) == 1:
        return alike[0]
    number = re.fullmatch(r"(?:column|col|v)?([0-9]{1,5})", plain(name))
    if number and f"column {number[1]}" in columns:
        return f"column {number[1]}"
    return columns[int(number[1]) - 1] if number and 0 < int(number[1]) <= len(columns) else None
