"""Written dates with times of day, to instants in UTC."""

import calendar
import re

import pandas as pd

from tracks.errors import InputError
from tracks.reading.roles import words
from tracks.reading.table import first_of

TIME_OF_DAY = (
    r"(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r" ?(?P<half>[AaPp]\.?[Mm]\.?)? ?(?P<zone>Z|UTC|GMT|(?:UTC|GMT)?[-+]\d\d(?::?\d\d)?)?"
)
_DATE = (
    r"(?P<first>\d{1,4}|[A-Za-z]{3,9})[-/. ] ?(?P<middle>\d{1,2}|[A-Za-z]{3,9})"
    r"[-/., ] ?(?P<last>\d{1,4})"
)
_DATE_AND_TIME = re.compile(rf"^{_DATE}(?:(?:T|,? +|,){TIME_OF_DAY})?$")
_PLAIN_ISO = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?"
_MONTHS = {name.lower(): str(number) for number, name in enumerate(calendar.month_abbr) if name}


def parse_instants(
    text: pd.Series, date_order: str | None, timezone: str | None
) -> tuple[pd.Series, list[str]]:
    """Read a column without blanks in one format. Returns instants and what was assumed."""
    assumed: list[str] = []
    if text.str.fullmatch(_PLAIN_ISO).all():
        wall = pd.to_datetime(text, format="ISO8601", errors="coerce")
        offsets = pd.Series(pd.NaT, text.index, "timedelta64[us]")
    else:
        parts = text.str.extract(_DATE_AND_TIME)
        _refuse_unreadable(text, parts["first"].isna())
        if parts["hour"].isna().all():
            raise InputError(
                f"Column '{text.name}' has dates but no times of day. Choose the column with "
                "the times as time, and this one as date."
            )
        wall = _dates(text, parts, date_order, assumed) + _times_of_day(parts)
        offsets = _utc_offsets(parts["zone"])
    _refuse_unreadable(text, wall.isna() | ~wall.dt.year.between(1700, 2200))

    instants = (wall - offsets).dt.tz_localize("UTC")
    if offsets.isna().any():
        local, note = localise(wall[offsets.isna()], str(text.name), timezone)
        instants = instants.fillna(local)
        assumed.append(note)
    return instants.dt.as_unit("us"), assumed


def localise(wall: pd.Series, name: str, timezone: str | None) -> tuple[pd.Series, str]:
    zone = "UTC" if {"utc", "gmt"} & set(words(name)) else timezone or "UTC"
    try:
        local = wall.dt.tz_localize(zone, ambiguous="infer")
    except ValueError as error:
        raise InputError(
            f"Column '{name}' has times that are skipped or repeated when the clocks change in "
            f"{zone}. If the recorder kept one offset all year, choose a zone such as Etc/GMT-1."
        ) from error
    return local.dt.tz_convert("UTC"), f"Times in '{name}' are read as {zone}."


def _refuse_unreadable(text: pd.Series, unreadable: pd.Series) -> None:
    if unreadable.any():
        raise InputError(
            f"{first_of(text, unreadable)} is not a date and time in the column's format. "
            "Correct that cell (as in 2024-03-04 15:30:00), or check the date order."
        )


def _dates(
    text: pd.Series, parts: pd.DataFrame, date_order: str | None, assumed: list[str]
) -> pd.Series:
    first, middle, last = parts["first"], parts["middle"], parts["last"]

    def assemble(year: pd.Series, month: pd.Series, day: pd.Series) -> pd.Series:
        month = month.str.lower().str[:3].replace(_MONTHS)
        layout = "%y-%m-%d" if len(year.iloc[0]) == 2 else "%Y-%m-%d"
        return pd.to_datetime(year + "-" + month + "-" + day, format=layout, errors="coerce")

    if first.iloc[0].isdigit() and len(first.iloc[0]) == 4:
        return assemble(first, middle, last)
    readings = {"dmy": assemble(last, middle, first), "mdy": assemble(last, first, middle)}
    if first.iloc[0].isalpha() or middle.iloc[0].isalpha():
        return readings["mdy" if first.iloc[0].isalpha() else "dmy"]
    if date_order is None:
        differ = readings["dmy"] != readings["mdy"]
        if differ.any() and all(dates.notna().all() for dates in readings.values()):
            raise InputError(
                f"{first_of(text, differ)} may have the day or the month first. "
                "Choose the date order (--date-order dmy or mdy)."
            )
        date_order = max(readings, key=lambda order: readings[order].count())
    assumed.append(f"Dates are read with the {'day' if date_order == 'dmy' else 'month'} first.")
    return readings[date_order]


def _times_of_day(parts: pd.DataFrame) -> pd.Series:
    # Spreadsheets write midnight as a bare date.
    hour, minute, second = (
        parts[name].fillna("0").str.replace(",", ".").astype(float)
        for name in ("hour", "minute", "second")
    )
    half = parts["half"].str.lower().str[0]
    hour = hour.where(half.isna(), hour % 12 + 12 * (half == "p"))
    seconds = (hour * 3600 + minute * 60 + second).where((minute < 60) & (second < 61))
    return pd.to_timedelta((seconds.where(seconds <= 86400) * 1e6).round(), unit="us")


def _utc_offsets(zone: pd.Series) -> pd.Series:
    parts = zone.str.extract(r"([-+])(\d\d):?(\d\d)?")
    minutes = parts[1].astype(float).fillna(0) * 60 + parts[2].astype(float).fillna(0)
    return pd.to_timedelta(minutes.mask(parts[0] == "-", -minutes).where(zone.notna()), unit="min")
