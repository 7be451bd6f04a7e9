"""Written dates with times of day, to instants in UTC."""

import calendar
import re

import numpy as np
import pandas as pd

from tracks.errors import CellError, InputError, refuse_cells
from tracks.reading.names import offset_in, words
from tracks.reading.options import ReadOptions

TIME_OF_DAY = (
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"\s?(?P<half>[AaPp]\.?[Mm]\.?)? ?(?P<zone>(?:UTC|GMT)?[-+]\d\d?(?::?\d\d)?|[A-Z]{1,5})?"
)
_DATE = (
    r"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?"
    r"(?P<first>\d{1,4}|[A-Za-z]{3,9})[-/. ] ?(?P<middle>\d{1,2}|[A-Za-z]{3,9})"
    r"[-/., ] ?(?P<last>\d{1,4})"
)
_DATE_AND_TIME = re.compile(rf"^{_DATE}(?:(?:[T_]|,? +|,){TIME_OF_DAY})?$", re.ASCII)
_COMPACT = r"^((?:19|20)\d\d)(\d\d)(\d\d)(?:[T_ ]?(\d\d):?(\d\d):?(\d\d))"
_ISO = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?"
_UTC_NAMES = ("Z", "UTC", "GMT", "UT")
_MONTHS = {name.lower(): str(number) for number, name in enumerate(calendar.month_abbr) if name}
_ORDERS = {"dmy": "day", "mdy": "month", "ymd": "year"}


def parse_instants(
    text: pd.Series, options: ReadOptions, *, dates_alone: bool = False
) -> tuple[pd.Series, list[str]]:
    """Read a column without blanks in one format. Returns instants and what was assumed."""
    assumed: list[str] = []
    if text.str.fullmatch(_ISO + "Z?").all():
        in_utc = text.str.endswith("Z")
        wall = pd.to_datetime(text.str.removesuffix("Z"), format="ISO8601", errors="coerce")
        offsets = pd.Series(pd.Timedelta(0), text.index).where(in_utc)
    else:
        parts = text.str.replace("[\u00a0\u202f]", " ", regex=True)
        parts = parts.str.replace(_COMPACT, r"\1-\2-\3 \4:\5:\6", regex=True)
        parts = parts.str.extract(_DATE_AND_TIME)
        _refuse_unreadable(text, parts["first"].isna())
        if parts["hour"].isna().all() and not dates_alone:
            raise InputError(
                f"Column '{text.name}' has dates but no times of day. Choose the column with "
                "the times as time, and this one as date."
            )
        wall = _dates(text, parts, options.date_order, assumed) + _times_of_day(parts)
        offsets = _utc_offsets(text, parts["zone"], options)
    _refuse_unreadable(text, wall.isna())
    impossible = ~wall.dt.year.between(1700, 2200)
    if dates_alone or impossible.mean() > 0.5:
        _refuse_unreadable(text, impossible)
    # The few are wild dates, which no time zone has rules for and nanoseconds cannot count to.
    offsets = offsets.mask(impossible, pd.Timedelta(0)).dt.as_unit("us")

    instants = (wall - offsets).dt.tz_localize("UTC")
    if offsets.isna().any():
        local, note = localise(wall[offsets.isna()].rename(text.name), options)
        instants = instants.fillna(local)
        assumed.append(note)
    return instants.dt.as_unit("us"), assumed


def localise(wall: pd.Series, options: ReadOptions) -> tuple[pd.Series, str]:
    """Wall-clock times in UTC, and a sentence on the zone: the column name's, or else the options'.

    A time that the clocks skip is refused, as is one that they repeat unless the order settles it.
    """
    name = str(wall.name)
    in_name = offset_in(name) or ("UTC" if {"utc", "gmt"} & set(words(name)) else None)
    zone = in_name or options.zone
    if not in_name and options.timezone is None and {"local", "lmt"} & set(words(name)):
        raise InputError(f"Column '{name}' has local times. Give their time zone (--timezone).")
    local = wall.dt.tz_localize(zone, ambiguous="NaT", nonexistent="NaT")
    if local.isna().any():
        try:
            local = wall.dt.tz_localize(zone, ambiguous="infer")
        except ValueError as error:
            raise CellError(
                wall,
                local.isna(),
                f"is skipped or repeated when the clocks change in {zone}. If the recorder kept "
                "one offset all year, give that as the zone (such as UTC+1); or else add the "
                "offset to such times, as in 02:30+02:00.",
            ) from error
    return local.dt.tz_convert("UTC"), f"Times in '{name}' are read as {zone}."


def _refuse_unreadable(text: pd.Series, unreadable: pd.Series) -> None:
    refuse_cells(
        text,
        unreadable,
        "is not a date and time in the column's format. Correct that cell (as in "
        "2024-03-04 15:30:00), or check the date order.",
    )


def _dates(
    text: pd.Series, parts: pd.DataFrame, order: str | None, assumed: list[str]
) -> pd.Series:
    # There are far fewer dates than rows.
    which, distinct = pd.factorize(parts["first"] + " " + parts["middle"] + " " + parts["last"])
    first, middle, last = (distinct.to_series().str.split().str[at] for at in range(3))

    def assemble(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
        month = month.str.lower().str[:3].replace(_MONTHS)
        layout = "%y-%m-%d" if len(year.iloc[0]) == 2 else "%Y-%m-%d"
        dates = pd.to_datetime(year + "-" + month + "-" + day, format=layout, errors="coerce")
        return pd.Series(dates.array.take(which), text.index)

    readings = {
        "dmy": assemble(last, middle, first),
        "mdy": assemble(last, first, middle),
        "ymd": assemble(first, middle, last),
    }
    if first.iloc[0].isalpha():
        return readings["mdy"]
    if len(first.iloc[0]) == 4:
        return readings["ymd"]
    if order is None:
        if middle.iloc[0].isalpha():
            return readings["dmy"]
        order = _guess_order(text, readings)
    assumed.append(order_note(order))
    return readings[order]


def order_note(order: str) -> str:
    """The assumption that says which part of a date comes first."""
    return f"Dates are read with the {_ORDERS[order]} first."


def _guess_order(text: pd.Series, readings: dict[str, pd.Series]) -> str:
    best = max(["dmy", "mdy"], key=lambda order: readings[order].count())
    other = readings["mdy" if best == "dmy" else "dmy"]
    if other.notna().all():
        complaint = (
            "may have the day or the month first. Choose the date order (--date-order dmy or mdy)."
        )
        refuse_cells(text, other != readings[best], complaint)
    # 24-05-01 is also 24 May 2001. The sign is that the next day then comes a year later.
    years = readings["ymd"].dt.year
    if years.notna().all() and years.nunique() < readings[best].dt.year.nunique():
        complaint = "may have the year first. Choose the date order (--date-order ymd, dmy or mdy)."
        refuse_cells(text, years.notna(), complaint)
    return best


def _times_of_day(parts: pd.DataFrame) -> pd.Series:
    # Spreadsheets write midnight as a bare date.
    hour, minute, second = (
        parts[name].fillna("0").str.replace(",", ".").astype(float)
        for name in ("hour", "minute", "second")
    )
    half = parts["half"].str.lower().str[0]
    hour = hour.where(half.isna(), hour % 12 + np.where(half == "p", 12, 0))
    seconds = (hour * 3600 + minute * 60 + second).where((minute < 60) & (second < 61))
    microseconds = (seconds.where(seconds <= 86400) * 1e6).round()
    return pd.to_timedelta(microseconds, unit="us").dt.as_unit("us")


def _utc_offsets(text: pd.Series, zone: pd.Series, options: ReadOptions) -> pd.Series:
    """NaT where the time is a wall clock's."""
    minutes = dict.fromkeys(_UTC_NAMES, 0)
    for name in zone.dropna().unique():
        if match := re.search(r"([-+])(\d\d?):?(\d\d)?$", name):
            minutes[name] = int(f"{match[1]}1") * (int(match[2]) * 60 + int(match[3] or 0))
    offsets = zone.map(minutes).astype(np.float64)
    if options.timezone is None:
        complaint = (
            "has a zone that is only an abbreviation. Give its name (--timezone Europe/Zurich)."
        )
        refuse_cells(text, zone.notna() & offsets.isna(), complaint)
    return pd.to_timedelta(offsets, unit="min")
