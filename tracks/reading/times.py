"""Times in any spelling, to seconds."""

from dataclasses import dataclass

import pandas as pd

from tracks.errors import InputError
from tracks.reading.calendar import TIME_OF_DAY, localise, parse_instants
from tracks.reading.numbers import parse_numbers
from tracks.reading.roles import unit_of
from tracks.reading.rows import Rows
from tracks.reading.table import first_of

SECONDS_IN = {"ms": 0.001, "s": 1.0, "min": 60.0, "h": 3600.0, "d": 86400.0}
UNIT_NAMES = {"ms": "milliseconds", "s": "seconds", "min": "minutes", "h": "hours", "d": "days"}
_COLONS = r"\d+:[0-5]\d(:[0-5]\d)?([.,]\d+)?"
_NUMBER = "[-+\u2212]?[0-9][0-9.,' \u2019\u00a0\u202f]*([eE][-+]?[0-9]+)?|[.,][0-9]+"
_EPOCH = pd.Timestamp(0, tz="UTC")
_EPOCH_SECONDS = (3e8, 4e9)  # 1979 to 2096
_SPREADSHEET_DAYS = (29_000, 73_000)  # 1979 to 2099
# Whole numbers that are typically this far apart are as likely milliseconds as seconds.
_DOUBTFUL_INTERVAL = 300


@dataclass(frozen=True)
class Times:
    """Seconds since 1970 in UTC where `on_clock`, or else since an observation began."""

    seconds: pd.Series
    on_clock: bool


def to_instants(seconds: pd.Series) -> pd.Series:
    return pd.to_datetime((seconds * 1e6).round().astype("int64"), unit="us", utc=True)


def read_times(rows: Rows, role: str, *, expect_clock: bool = False) -> Times:
    """Read a role's column, which has no blanks left, together with the date if it needs one."""
    text = rows.text(role)
    if _mostly(text, _NUMBER) and not _mostly(text, r"\d+\.\d+\.\d+"):
        return _from_numbers(rows, text, expect_clock)
    if "date" in rows.roles and _mostly(text, TIME_OF_DAY):
        dates = rows.text("date").str.replace(r"[ T]0?0:00(:00)?$", "", regex=True)
        text = (dates + " " + text).rename(f"{dates.name} + {text.name}")
    elif _mostly(text, _COLONS):
        if expect_clock:
            raise InputError(
                f"Column '{text.name}' has times such as '{text.iloc[0]}' with no date. Choose "
                "the date column (--column date=NAME). If a spreadsheet has cut the dates off, "
                "use the tag's original file."
            )
        return Times(_from_colons(rows, text), on_clock=False)
    instants, assumed = parse_instants(text, rows.options.date_order, rows.options.timezone)
    rows.assume(*assumed)
    return Times((instants - _EPOCH).dt.total_seconds(), on_clock=True)


def read_durations(rows: Rows) -> pd.Series:
    text = rows.text("duration")
    if _mostly(text, _COLONS):
        return _from_colons(rows, text)
    numbers = parse_numbers(text, rows.decimal_mark)
    return numbers * _seconds_per_unit(rows, numbers, numbers)


def _mostly(text: pd.Series, pattern: str) -> bool:
    return bool(text.head(1000).str.fullmatch(pattern).mean() > 0.5)


def _stated_unit(rows: Rows, name: str) -> str | None:
    """The column's own unit, the user's, or that of another column of times."""
    others = [rows.roles.get(role, "") for role in ("start", "end", "duration")]
    units = [unit_of(name), rows.options.time_unit, *map(unit_of, others)]
    return next((unit for unit in units if unit in SECONDS_IN), None)


def _from_numbers(rows: Rows, text: pd.Series, expect_clock: bool) -> Times:
    numbers = parse_numbers(text, rows.decimal_mark)
    name, unit = str(text.name), _stated_unit(rows, str(text.name))
    for epoch_unit in [unit] if unit else ["s", "ms"]:
        if (numbers * SECONDS_IN[epoch_unit]).between(*_EPOCH_SECONDS).all():
            rows.assume(f"'{name}' is read as {UNIT_NAMES[epoch_unit]} since 1970, in UTC.")
            return Times(numbers * SECONDS_IN[epoch_unit], on_clock=True)
    if numbers.between(*_SPREADSHEET_DAYS).all():
        if unit == "d" or (unit is None and expect_clock):
            wall = pd.to_datetime(numbers, unit="D", origin="1899-12-30").dt.round("ms")
            instants, note = localise(wall, name, rows.options.timezone)
            rows.assume(f"'{name}' is read as a spreadsheet's serial dates.", note)
            return Times((instants - _EPOCH).dt.total_seconds(), on_clock=True)
        if unit is None and (numbers % 1 > 0).any():
            raise _ask_unit(text, "a spreadsheet's serial dates (d) or seconds (s)")
    if expect_clock and unit is None:
        raise _ask_unit(text, "elapsed time in any unit")
    animals = rows.text("animal") if "animal" in rows.roles else pd.Series("", text.index)
    sessions = rows.text("observation") if "observation" in rows.roles else animals
    intervals = numbers.sort_values().groupby([animals, sessions]).diff()
    return Times(numbers * _seconds_per_unit(rows, numbers, intervals), on_clock=False)


def _seconds_per_unit(rows: Rows, numbers: pd.Series, intervals: pd.Series) -> float:
    unit = _stated_unit(rows, str(numbers.name))
    if unit is None and (numbers % 1 == 0).all() and intervals.median() >= _DOUBTFUL_INTERVAL:
        raise _ask_unit(numbers.astype("int64"), "milliseconds (ms) or seconds (s)")
    rows.assume(f"'{numbers.name}' is read in {UNIT_NAMES[unit or 's']}.")
    return SECONDS_IN[unit or "s"]


def _ask_unit(values: pd.Series, readings: str) -> InputError:
    return InputError(
        f"Column '{values.name}' has numbers such as {values.iloc[0]}, which may be {readings}. "
        "Choose the time unit (--time-unit)."
    )


def _from_colons(rows: Rows, text: pd.Series) -> pd.Series:
    if (unreadable := ~text.str.fullmatch(_COLONS)).any():
        raise InputError(f"{first_of(text, unreadable)} is not a time like the others. Correct it.")
    parts = text.str.replace(",", ".").str.split(":", expand=True).reindex(columns=range(3))
    first, second, third = (parts[position].astype(float) for position in range(3))
    short = third.isna()
    unit = _stated_unit(rows, str(text.name))
    if short.all() and unit is None and (second % 1 == 0).all() and first.max() <= 24:
        raise InputError(
            f"Column '{text.name}' has times such as '{text.iloc[0]}', which may be minutes and "
            "seconds or hours and minutes. Choose the time unit (--time-unit min or h)."
        )
    if short.all() and unit == "h":
        short, third = ~short, 0.0
    if short.any():
        rows.assume(f"Times such as '{text[short].iloc[0]}' are read as minutes and seconds.")
    return (first * 60 + second).where(short, first * 3600 + second * 60 + third)
