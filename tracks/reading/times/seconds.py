"""Times in any spelling, to seconds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tracks.errors import InputError, refuse_cells
from tracks.reading.names import named, plain, unit_of
from tracks.reading.numbers import is_missing, parse_numbers
from tracks.reading.rows import Rows
from tracks.reading.times.calendar import TIME_OF_DAY, localise, parse_instants
from tracks.settings import DAY_S, SECONDS_IN

_UNIT_NAMES = {"ms": "milliseconds", "s": "seconds", "min": "minutes", "h": "hours", "d": "days"}
# The days come from a workbook's cells that hold a length of time.
_COLONS = r"-?(\d+ days?,? )?\d+:[0-5]\d(:[0-5]\d)?([.,]\d+)?(\s?[AaPp]\.?[Mm]\.?)?"
_NUMBER = "[-+\u2212]?[0-9][0-9.,' \u2019\u00a0\u202f]*([eE][-+]?[0-9]+)?|[.,][0-9]+"
_COMPACT_DATE = r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d"
_EPOCH = pd.Timestamp(0, tz="UTC").as_unit("us")
_EPOCH_SECONDS = (3e8, 4e9)  # 1979 to 2096
_SPREADSHEET_DAYS = (29_000, 73_000)  # 1979 to 2099
_FURTHEST_S = 7e9
_YEAR_10000_S = 2.534e11
# Whole numbers that are typically this far apart are as likely milliseconds as seconds.
_DOUBTFUL_INTERVAL = 300


@dataclass(frozen=True)
class Times:
    """Seconds since 1970 in UTC where `on_clock`, or else since an observation began."""

    seconds: pd.Series
    on_clock: bool


def to_instants(seconds: pd.Series) -> pd.Series:
    """Seconds since 1970 as times in UTC, to the nearest microsecond. None may be missing."""
    return pd.to_datetime((seconds * 1e6).round().astype("int64"), unit="us", utc=True)


def to_epoch_seconds(instants: pd.Series) -> pd.Series:
    """Times with a zone, as seconds since 1970 began in UTC."""
    return (instants - _EPOCH).dt.total_seconds()


def read_times(rows: Rows, text: pd.Series, *, expect_clock: bool = False) -> Times:
    """Read cells that are not blank, together with their rows' dates if they need them."""
    if _mostly(text, _NUMBER) and not _mostly(text, rf"\d+\.\d+\.\d+|{_COMPACT_DATE} ?\d{{6}}"):
        times = _from_numbers(rows, text, expect_clock)
    elif "date" in rows.roles and _is_time_of_day(rows, text, expect_clock):
        times = _from_text(rows, _with_dates(rows, text))
    elif not _mostly(text, _COLONS):
        times = _from_text(rows, text)
    elif expect_clock:
        raise InputError(
            f"Column '{text.name}' has times such as '{text.iloc[0]}' with no date. Choose "
            "the date column (--column date=NAME). If a spreadsheet has cut the dates off, "
            "use the tag's original file."
        )
    else:
        times = Times(_from_colons(rows, text), on_clock=False)
    # On the clock, a time that is merely far off is a wild date, and is set aside later.
    furthest_s = _YEAR_10000_S if times.on_clock else _FURTHEST_S
    refuse_cells(text, ~(times.seconds.abs() < furthest_s), "is no time. Check the time unit.")
    return times


def drop_undated(rows: Rows, role: str) -> None:
    """A time of day with a blank date cannot be placed."""
    if "date" in rows.roles and _mostly(rows.text(role), TIME_OF_DAY):
        rows.drop_missing("date")


def read_durations(rows: Rows, text: pd.Series) -> pd.Series:
    """Seconds, from times with colons or numbers in their unit. Absurd lengths are refused."""
    if _mostly(text, _COLONS):
        seconds = _from_colons(rows, text)
    else:
        numbers = parse_numbers(text, rows.decimal_mark)
        seconds = numbers * _seconds_per_unit(rows, numbers, numbers)
    refuse_cells(text, ~(seconds < _FURTHEST_S), "is no duration. Check the time unit.")
    return seconds


def frame_rate(rows: Rows) -> pd.Series | float:
    """Frames a second: the option's, or else each row's from a column. With neither, it refuses."""
    if rows.options.frame_rate:
        rows.used_options.add("frame_rate")
        return rows.options.frame_rate
    if column := named("fps fpsframes framerate", rows.columns):
        text = rows.column(column)
        rates = parse_numbers(text, rows.decimal_mark)
        refuse_cells(text, ~(rates > 0), "is not a frame rate. Give one (--frame-rate).")
        return rates
    raise InputError("Time is counted in frames. Give the frames a second (--frame-rate 25).")


def _mostly(text: pd.Series, pattern: str) -> bool:
    # Spread through the column, so that the order of the rows hardly matters.
    return bool(text.iloc[:: len(text) // 1000 + 1].str.fullmatch(pattern).mean() > 0.5)


def _from_text(rows: Rows, text: pd.Series) -> Times:
    instants, assumed = parse_instants(text, rows.options)
    rows.assume(*assumed)
    return Times(to_epoch_seconds(instants), on_clock=True)


def _is_time_of_day(rows: Rows, text: pd.Series, expect_clock: bool) -> bool:
    if not _mostly(text, TIME_OF_DAY):
        return False
    if expect_clock:
        return True
    # In an ethogram, 12:30 may be minutes and seconds, and a day may be only a label.
    if not _mostly(rows.text("date"), rf"\w+[-/. ]+\w+[-/., ]+\d+.*|\d{{5}}(\.0)?|{_COMPACT_DATE}"):
        return False
    return not text.str.fullmatch(r"\d+:\d\d").all() or _means_hours(rows, text)


def _with_dates(rows: Rows, text: pd.Series) -> pd.Series:
    dates = rows.text("date")[text.index].str.replace(r"[ T]0?0:00(:00)?$", "", regex=True)
    dates = dates.str.replace(r"^((?:19|20)\d\d)(\d\d)(\d\d)$", r"\1-\2-\3", regex=True)
    if dates.str.fullmatch(r"\d{5}(\.0)?").all():
        serials = pd.to_datetime(dates.astype(float), unit="D", origin="1899-12-30")
        dates = serials.dt.strftime("%Y-%m-%d").astype(str)
    return (dates + " " + text).rename(f"{rows.roles['date']} + {text.name}")


def _stated_unit(rows: Rows, name: str) -> str | None:
    """The column's own unit, the user's, or that of another column of times."""
    own = "s" if name.lower().endswith("_sf") else unit_of(name)
    others = [unit_of(rows.roles.get(role, "")) for role in ("start", "end", "duration")]
    if own not in (*SECONDS_IN, "frame"):
        rows.used_options.add("time_unit")
    units = [own, rows.options.time_unit, *others]
    return next((unit for unit in units if unit in (*SECONDS_IN, "frame")), None)


def _from_numbers(rows: Rows, text: pd.Series, expect_clock: bool) -> Times:
    numbers = parse_numbers(text, rows.decimal_mark)
    name, unit = str(text.name), _stated_unit(rows, str(text.name))
    for epoch_unit in [each for each in ("s", "ms") if unit in (None, each)]:
        seconds = numbers * SECONDS_IN[epoch_unit]
        # The median, because a clock that was not set starts at zero.
        if _EPOCH_SECONDS[0] < seconds.median() < _EPOCH_SECONDS[1]:
            rows.assume(f"'{name}' is read as {_UNIT_NAMES[epoch_unit]} since 1970, in UTC.")
            return Times(seconds, on_clock=True)
    if (
        "date" in rows.roles
        and unit is None
        and (times := _beside_dates(rows, text, numbers, expect_clock))
    ):
        return times
    serials = numbers.between(*_SPREADSHEET_DAYS)
    may_be_dates = unit == "d" or (unit is None and (expect_clock or "date" in plain(name)))
    # Most, because a clock that was not set gives earlier ones.
    if may_be_dates and serials.mean() > 0.5 and numbers.between(0, _SPREADSHEET_DAYS[1]).all():
        return _from_serials(rows, numbers)
    if unit is None and serials.all() and (numbers % 1 > 0).any():
        raise _ask_unit(text, "a spreadsheet's serial dates (d) or seconds (s)")
    if expect_clock and unit is None:
        raise _ask_unit(text, "elapsed time in any unit")
    streams = [rows.text_or_blank(role) for role in ("animal", "observation")]
    intervals = numbers.drop_duplicates().sort_values().groupby(streams).diff()
    return Times(numbers * _seconds_per_unit(rows, numbers, intervals), on_clock=False)


def _beside_dates(
    rows: Rows, text: pd.Series, numbers: pd.Series, expect_clock: bool
) -> Times | None:
    """Times of day as a spreadsheet's fractions, or as hhmmss."""
    dates = rows.text("date")[text.index]
    if numbers.between(0, 1).all() and dates.str.fullmatch(r"\d{5}(\.0)?").all():
        return _from_serials(rows, (numbers + dates.astype(float)).rename(text.name))
    clock = text.str.zfill(6)
    valid = clock.str.fullmatch(r"([01]\d|2[0-3])([0-5]\d){2}").all()
    if expect_clock and valid and text.str.len().max() > 4:
        clock = clock.str[:2] + ":" + clock.str[2:4] + ":" + clock.str[4:]
        return _from_text(rows, _with_dates(rows, clock))
    return None


def _from_serials(rows: Rows, days: pd.Series) -> Times:
    # Serials are rounded, so times that all lie near whole seconds were whole seconds.
    seconds = (days - 25_569) * DAY_S
    whole = (seconds - seconds.round()).abs().max() < 0.045 or (days.round(5) == days).all()
    wall = to_instants(seconds.round(0 if whole else 3)).dt.tz_localize(None)
    instants, note = localise(wall, rows.options)
    rows.assume(f"'{days.name}' is read as a spreadsheet's serial dates.", note)
    return Times(to_epoch_seconds(instants), on_clock=True)


def _seconds_per_unit(rows: Rows, numbers: pd.Series, intervals: pd.Series) -> pd.Series | float:
    unit = _stated_unit(rows, str(numbers.name))
    if unit == "frame":
        rows.assume(f"'{numbers.name}' is read in frames.")
        return (1 / pd.Series(frame_rate(rows), rows.index))[numbers.index]
    if unit is None and (numbers % 1 == 0).all() and intervals.median() >= _DOUBTFUL_INTERVAL:
        raise _ask_unit(numbers.map("{:.0f}".format), "milliseconds (ms) or seconds (s)")
    rows.assume(f"'{numbers.name}' is read in {_UNIT_NAMES[unit or 's']}.")
    return SECONDS_IN[unit or "s"]


def _ask_unit(values: pd.Series, readings: str) -> InputError:
    return InputError(
        f"Column '{values.name}' has numbers such as {values.iloc[-1]}, which may be {readings}. "
        "Choose the time unit (--time-unit)."
    )


def _means_hours(rows: Rows, text: pd.Series) -> bool:
    """Of times that all have two parts, such as 12:30."""
    if unit := _stated_unit(rows, str(text.name)):
        return unit == "h"
    if not text.str.fullmatch(r"([01]?\d|2[0-4]):\d\d").all():
        return False
    raise InputError(
        f"Column '{text.name}' has times such as '{text.iloc[-1]}', which may be minutes and "
        "seconds or hours and minutes. Choose the time unit (--time-unit min or h)."
    )


def _from_colons(rows: Rows, text: pd.Series) -> pd.Series:
    refuse_cells(text, ~text.str.fullmatch(_COLONS), "is not a time like the others. Correct it.")
    parts = text.str.replace(",", ".").str.extract(
        r"(?:(\d+) days?\.? )?(\d+):([\d.]+)(?::([\d.]+))?\s?([AaPp])?"
    )
    days, first, second, third = (parts[position].astype(float) for position in range(4))
    first = first.where(parts[4].isna(), first % 12 + np.where(parts[4].str.lower() == "p", 12, 0))
    short = third.isna() & parts[4].isna()
    if short.all() and _means_hours(rows, text):
        short = ~short
    if short.any():
        rows.assume(f"Times such as '{text[short].iloc[0]}' are read as minutes and seconds.")
    seconds = (first * 60 + second).where(short, first * 3600 + second * 60 + third.fillna(0))
    seconds += days.fillna(0) * DAY_S
    return seconds.mask(text.str.startswith("-"), -seconds).rename(text.name)


def filled(text: pd.Series) -> pd.Series:
    """The cells that hold something."""
    return text[~is_missing(text)]
