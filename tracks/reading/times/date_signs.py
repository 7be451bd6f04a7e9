"""Signs of a wrong date: a mistyped year, or a clock that was reset or has rolled over.

Distance in time proves nothing by itself, since studies have seasons and tags fall silent. So each
rule asks for some further sign. A *stream* is the rows of one animal, in one observation if a
column names those, and an *island* is a stream's rows between two long silences.
"""

import time

import numpy as np
import pandas as pd

from tracks.reading.times.seconds import to_instants
from tracks.settings import DAY_S

_YEAR_S = 365 * DAY_S
# A slip in the month is the smallest that is looked for.
FAR_S = 25 * DAY_S
_DECADE_S = 9 * _YEAR_S
_FUTURE_GAP_S = 5 * _YEAR_S
_ROLL_OVER_S = 1024 * 7 * DAY_S
_OUT_OF_SCALE = 100
_FEW_ROWS = 3
_NEAR_INTERVALS = 20
_NEAR_S = 7 * DAY_S
_LARGE_SHARE = 0.2
# Any longer, and a real bout would too often fall into it by chance.
_LONGEST_REMAINDER_S = 3600
# Where clocks start after a reset: spreadsheets, Unix, GPS and its roll-over, and many tags.
_CLOCK_ORIGINS_S = [
    pd.Timestamp(day).timestamp()
    for day in ("1899-12-30", "1904-01-01", "1970-01-01", "1980-01-01", "1999-08-22", "2000-01-01")
]
# Animals were being tracked by the time of the later origins.
_TRACKING_BEGAN_S = pd.Timestamp(1990, 1, 1).timestamp()
POSSIBLE_S = [pd.Timestamp(year, 1, 1).timestamp() for year in (1750, 2190)]


def unset_clock(seconds: pd.Series, animals: pd.Series) -> pd.Series:
    """Times within a year of a clock's origin, that a year or more divides from the latest."""
    unset = pd.Series(False, seconds.index)
    for run in _runs_of_days(seconds, _YEAR_S)[:-1]:
        at_origin = any(-DAY_S <= run[0] - origin <= 14 * DAY_S for origin in _CLOCK_ORIGINS_S)
        if at_origin and run[-1] - run[0] < _YEAR_S:
            within = seconds.between(run[0], run[-1] + DAY_S)
            if not _is_a_season(run[0], within, animals):
                unset |= within
    return unset


def _is_a_season(first_s: float, within: pd.Series, animals: pd.Series) -> bool:
    """Several animals or many rows, unless their clocks show the very origin and also work."""
    if first_s < _TRACKING_BEGAN_S:
        return False
    own = animals[within].drop_duplicates()
    on_the_day = any(abs(first_s - origin) <= DAY_S for origin in _CLOCK_ORIGINS_S)
    if on_the_day and own.isin(animals[~within]).all():
        return False
    return bool(len(own) > 1 or within.mean() >= _LARGE_SHARE)


def wild_lengths(starts_s: pd.Series, ends_s: pd.Series) -> pd.Series:
    """Bouts that a wrong date, at either end, makes far longer than the others or negative."""
    lengths_s = ends_s - starts_s
    far = lengths_s.abs() > FAR_S
    if not far.any():
        return far
    impossible = ~ends_s.between(*POSSIBLE_S)
    ordinary_s = lengths_s[~far].abs()
    if len(ordinary_s) <= far.sum():
        # Where bouts last for months, as in a study of survival, only decades stand out.
        out_of_scale = lengths_s.abs() > max(_DECADE_S, 10 * lengths_s.abs().median())
        return impossible | (out_of_scale & (ends_s > time.time()))
    long_s = ordinary_s.quantile(0.9, interpolation="higher")
    # A long bout is real if one bout ends where it starts, and another starts where it ends.
    linked = starts_s.isin(ends_s[~far]) & ends_s.isin(starts_s[~far]) & (lengths_s > 0)
    starts_s, ends_s, lengths_s = (each[far & ~linked] for each in (starts_s, ends_s, lengths_s))
    until_s = starts_s + min(10 * long_s, 2 * ordinary_s.max(), _NEAR_S)
    # A slip changes the month or the year, and not both.
    same_year = _date_fields(starts_s, "UTC")["year"] == _date_fields(ends_s, "UTC")["year"]
    slipped = _slipped(ends_s, starts_s, until_s, months=1) & same_year
    slipped |= _slipped(ends_s, starts_s, until_s, months=12)
    wild = (lengths_s.abs() > _OUT_OF_SCALE * long_s) & (slipped | (lengths_s.abs() > 2 * _YEAR_S))
    return (wild | (lengths_s < -_YEAR_S)).reindex(far.index, fill_value=False) | impossible


def slipped_bouts(bouts: pd.DataFrame, zone: str) -> pd.Series:
    """Bouts that last for days, far beyond their behaviour's others, and show a slip besides.

    Either one field of a date would make the bout ordinary, or the animal starts the same
    behaviour again in the midst of it.
    """
    lengths_s = bouts["end_s"] - bouts["start_s"]
    wild = pd.Series(False, bouts.index)
    # A day is an hour short when the clocks go forward.
    for_days = lengths_s > DAY_S - 3600
    ordinary_s = lengths_s[~for_days & (lengths_s > 0)]
    if not for_days.any() or ordinary_s.empty:
        return wild
    long_s = ordinary_s.quantile(0.9, interpolation="higher")
    absurd = for_days & (lengths_s > _OUT_OF_SCALE * long_s)
    absurd &= for_days.groupby(bouts["behaviour"]).transform("mean") < 0.5
    if not absurd.any():
        return wild
    starts, ends = (
        pd.MultiIndex.from_frame(bouts[["observation", edge]]) for edge in ("start_s", "end_s")
    )
    absurd &= ~(starts.isin(ends[~for_days]) & ends.isin(starts[~for_days]))

    alike = ["observation", "channel", "behaviour", "modifier"]
    again_s = bouts.sort_values("start_s").groupby(alike)["start_s"].shift(-1)[bouts.index]
    wild |= absurd & (again_s > bouts["start_s"]) & (again_s < bouts["end_s"] - long_s)
    longest_s = min(10 * long_s, 2 * ordinary_s.max(), _LONGEST_REMAINDER_S)
    wild[absurd] |= _one_field_off(bouts[absurd], longest_s, zone)
    return wild


def _one_field_off(bouts: pd.DataFrame, longest_s: float, zone: str) -> pd.Series:
    """Whether another day, month or year, at either end, leaves at most `longest_s`."""
    start, end = (_date_fields(bouts[edge], zone) for edge in ("start_s", "end_s"))
    remainder_s = (end.pop("time_s") - start.pop("time_s")) % DAY_S
    right_end = _date_fields(bouts["start_s"] + remainder_s, zone)[end.columns]
    right_start = _date_fields(bouts["end_s"] - remainder_s, zone)[start.columns]
    one_field = ((end != right_end).sum(axis=1) == 1) | ((start != right_start).sum(axis=1) == 1)
    return one_field & remainder_s.between(0, longest_s, "right")


def _date_fields(seconds: pd.Series, zone: str) -> pd.DataFrame:
    wall = to_instants(seconds).dt.tz_convert(zone).dt.tz_localize(None).dt
    time_s = wall.hour * 3600 + wall.minute * 60 + wall.second + wall.microsecond / 1e6
    return pd.DataFrame({"year": wall.year, "month": wall.month, "day": wall.day, "time_s": time_s})


def _runs_of_days(seconds: pd.Series, gap_s: float) -> list[np.ndarray]:
    days = np.sort(pd.unique(seconds // DAY_S)) * DAY_S
    return np.split(days, np.flatnonzero(np.diff(days) > gap_s) + 1)


def wild_times(seconds: pd.Series, streams: pd.Series, are_observations: bool) -> pd.Series:
    """The `seconds` are in the order of the files."""
    table = pd.DataFrame({"stream": streams, "seconds": seconds})
    wild = _in_another_age(seconds, streams)
    table = table[~wild]
    by_stream = table.groupby("stream")["seconds"]
    # Only a stream that jumps, from one row to the next, has anything to explain.
    steps_s = by_stream.diff().abs()
    table = table[table["stream"].isin(table["stream"][steps_s > FAR_S])]
    if table.empty:
        return wild
    table = table.sort_values(["stream", "seconds"])
    intervals_s = table.groupby("stream")["seconds"].diff()
    usual_s = intervals_s.where(intervals_s.between(0, FAR_S, "right")).groupby(table["stream"])
    table = table.assign(
        island=(~(intervals_s <= FAR_S)).cumsum(),
        near_s=(_NEAR_INTERVALS * usual_s.transform("median")).clip(upper=_NEAR_S),
    )
    wild[_interruptions(table.sort_index().sort_values("stream", kind="stable"))] = True
    wild[_strays(table[~wild[table.index]], are_observations)] = True
    return wild


def _in_another_age(seconds: pd.Series, streams: pd.Series) -> pd.Series:
    """Years away from every other row, and impossible, still to come, or all but alone."""
    wild = ~seconds.between(*POSSIBLE_S)
    if wild.mean() > 0.5:
        # Then it is the column that is misread.
        return pd.Series(False, seconds.index)
    firsts_s = np.array([run[0] for run in _runs_of_days(seconds[~wild], _FUTURE_GAP_S)])
    if len(firsts_s) == 1:
        return wild
    age = pd.Series(np.searchsorted(firsts_s, seconds, "right"), seconds.index)
    ages = seconds[~wild].groupby(age).agg(["min", "max", "size"])
    main = ages.loc[ages["size"].idxmax()]
    to_come = (ages["min"] > time.time()) & (main["min"] < time.time())
    gap_s = np.fmin(ages["min"] - ages["max"].shift(), ages["min"].shift(-1) - ages["max"])
    alone = (ages["size"] <= _FEW_ROWS) & (2 * ages["size"] <= main["size"]) & (gap_s > _DECADE_S)
    alone &= streams[~wild].groupby(age).nunique() == 1
    return wild | age.isin(ages.index[to_come | alone])


def _interruptions(table: pd.DataFrame) -> pd.Index:
    """Rows that leap away in a file that is in order, after which it goes on where it was."""
    steps_s = table.groupby("stream")["seconds"].diff()
    forwards = np.sign(steps_s.where(steps_s.abs().between(0, FAR_S, "right")))
    direction = forwards.groupby(table["stream"]).transform("mean")
    table = table.assign(run=(~(steps_s.abs() <= FAR_S)).cumsum(), direction=direction)
    runs = table.groupby("run").agg(
        stream=("stream", "first"),
        first_s=("seconds", "first"),
        last_s=("seconds", "last"),
        size=("seconds", "size"),
        near_s=("near_s", "first"),
        direction=("direction", "first"),
    )
    before_s = runs.groupby("stream")["last_s"].shift()
    after_s = runs.groupby("stream")["first_s"].shift(-1)
    bridge_s = (after_s - before_s) * np.sign(runs["direction"])
    leaps = (
        (runs["direction"].abs() > 0.6)
        & bridge_s.between(0, runs["near_s"] * runs["size"])
        & ((runs["first_s"] - before_s).abs() > _OUT_OF_SCALE * bridge_s)
    )
    # Between two wild rows, good ones look like a leap too, so the leaps must be the few.
    in_stream = runs.groupby("stream")["size"].transform("sum")
    on_island = table.groupby("island")["seconds"].transform("size").groupby(table["run"]).first()
    leaps &= 3 * on_island <= in_stream
    alone = table["run"].map(leaps).groupby(table["island"]).transform("all")
    # Among the rows of another season, only a year that explains a single row is proof.
    lone = runs[(runs["size"] == 1) & bridge_s.between(0, runs["near_s"])]
    ends_s = np.fmin(before_s, after_s)[lone.index], np.fmax(before_s, after_s)[lone.index]
    explained = _slipped(lone["first_s"], *ends_s, months=12)
    explained &= (
        (lone["direction"].abs() > 0.6) & (runs["size"].shift() + runs["size"].shift(-1) > 2)
    )[lone.index]
    return table.index[alone | table["run"].isin(lone.index[explained])]


def _strays(table: pd.DataFrame, are_observations: bool) -> pd.Index:
    """Islands that the stream's largest shows up, wherever they stand in the file."""
    islands = table.groupby("island").agg(
        stream=("stream", "first"),
        first_s=("seconds", "min"),
        last_s=("seconds", "max"),
        size=("seconds", "size"),
        near_s=("near_s", "first"),
    )
    streams = islands.groupby("stream")
    main = islands.loc[streams["size"].transform("idxmax")].set_axis(islands.index)
    since_s = islands["first_s"] - streams["last_s"].shift()
    until_s = streams["first_s"].shift(-1) - islands["last_s"]
    gap_s = np.fmin(since_s, until_s)
    minor = 2 * islands["size"] <= main["size"]

    unshared = minor & ~_shared(islands[minor]).reindex(islands.index, fill_value=False)

    wild = unshared & (islands["size"] <= _FEW_ROWS) & (gap_s > _DECADE_S)
    if are_observations:
        # One observation does not go on for a row or two, months after the rest of it.
        lasted_s = main["last_s"] - main["first_s"]
        only_two = streams["size"].transform("sum") - main["size"] <= 2
        wild |= minor & only_two & (gap_s > _OUT_OF_SCALE * lasted_s)
    # With another year, a single row would be part of a short study, or carry a long one on.
    lone = (
        unshared
        & (islands["size"] == 1)
        & (gap_s > _OUT_OF_SCALE * islands["near_s"] / _NEAR_INTERVALS)
    )
    is_short = main["last_s"] - main["first_s"] < _NEAR_S
    margin_s = islands["near_s"].clip(upper=DAY_S)
    for start_s, end_s in [
        (main["first_s"], main["first_s"].mask(is_short, main["last_s"])),
        (main["last_s"], main["last_s"]),
    ]:
        window_s = (start_s - margin_s)[lone], (end_s + margin_s)[lone]
        wild[lone] |= _slipped(islands["first_s"][lone], *window_s, months=12)
    wild |= _rolled_over(islands)
    return table.index[table["island"].isin(islands.index[wild])]


def _shared(islands: pd.DataFrame) -> pd.Series:
    """Islands that begin within days of another, which is then another stream's: a visit."""
    firsts_s = islands["first_s"].sort_values()
    return (firsts_s.diff() <= _NEAR_S) | (-firsts_s.diff(-1) <= _NEAR_S)


def _rolled_over(islands: pd.DataFrame) -> pd.Series:
    """GPS counts 1,024 weeks, and then an old receiver falls back by as many, in mid-track."""
    streams = islands.groupby("stream")
    modern = islands["first_s"] > streams["last_s"].transform("max") - _DECADE_S
    fell_from_s = islands["last_s"].where(modern).groupby(islands["stream"]).transform("max")
    began_s = islands["first_s"].where(modern).groupby(islands["stream"]).transform("min")
    # After the fall, the track may itself have gaps.
    earliest_s = islands["first_s"].where(~modern).groupby(islands["stream"]).transform("min")
    return ~modern & (earliest_s + _ROLL_OVER_S).between(began_s - FAR_S, fell_from_s + FAR_S)


def _slipped(seconds: pd.Series, since_s: pd.Series, until_s: pd.Series, months: int) -> pd.Series:
    """Whether some multiple of so many months would move each time into its window."""
    if seconds.empty:
        return pd.Series(False, seconds.index)
    instants = (seconds.to_numpy() * 1000).round().astype("int64").astype("datetime64[ms]")
    month = instants.astype("datetime64[M]")
    count = ((since_s - seconds) / (months * 365.25 * DAY_S / 12)).round().fillna(0).astype(int)
    moved = month + (count * months).to_numpy().astype("timedelta64[M]") + (instants - month)
    moved_s = pd.Series(moved.astype("int64") / 1000, seconds.index)
    return (count != 0) & moved_s.between(since_s - 0.001, until_s + 0.001)
