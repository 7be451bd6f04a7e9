"""Times that are spread over columns from year to second, put together in new columns."""

import pandas as pd

from tracks.reading.names import DATE_NAMES, START_NAMES, TIME_NAMES, named

_PARTS = {
    "year": "year yyyy yr utcyear",
    "month": "month mon mo utcmonth",
    "day": "day dd utcday",
    "yearday": "julianday jday dayofyear doy yday",
    "hour": "hour hours hr hh utchour",
    "minute": "minute minutes min utcminute",
    "second": "second seconds sec ss utcsecond",
}


def join_split_times(table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Also returns what was assumed."""
    columns = {part: name for part, names in _PARTS.items() if (name := named(names, table))}
    parts = {
        part: table[name].str.replace(r"\.0$", "", regex=True)
        for part, name in columns.items()
        if len(columns) > 1
    }
    added: dict[str, pd.Series] = {}
    sources: list[str] = []
    timed = named(f"{TIME_NAMES} {START_NAMES}", table)
    if not named(DATE_NAMES, table) and (not timed or _is_time_of_day(table[timed])):
        if parts.keys() >= {"year", "month", "day"}:
            year = parts["year"].mask(parts["year"].str.len() == 2, "20" + parts["year"])
            added["date"] = (
                year + "-" + parts["month"].str.zfill(2) + "-" + parts["day"].str.zfill(2)
            )
            sources += ["year", "month", "day"]
        elif parts.keys() >= {"year", "yearday"}:
            text = parts["year"].str[-2:] + " " + parts["yearday"]
            dates = pd.to_datetime(text, format="%y %j", errors="coerce")
            added["date"] = dates.dt.strftime("%Y-%m-%d").fillna(text)
            sources += ["year", "yearday"]
    if not timed and parts.keys() >= {"hour", "minute"}:
        seconds = (
            parts["second"].str.replace(r"^(\d)($|[.,])", r"0\1\2", regex=True)
            if "second" in parts
            else "00"
        )
        time = parts["hour"].str.zfill(2) + ":" + parts["minute"].str.zfill(2) + ":" + seconds
        added["time"] = time.mask(~parts["hour"].str.contains(r"\d"), "")
        sources += [part for part in ("hour", "minute", "second") if part in parts]
    if not added:
        return table, []
    note = f"Times are put together from {', '.join(repr(columns[part]) for part in sources)}."
    return table.assign(**added), [note]


def _is_time_of_day(text: pd.Series) -> bool:
    return bool(text.head(100).str.match(r"\d\d?:\d\d").any())
