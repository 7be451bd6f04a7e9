"""The season of a fix, which follows from its place and its day alone."""

import pandas as pd

from tracks.dataset import Dataset
from tracks.parts import PLANAR
from tracks.reading.names import named
from tracks.reading.times.derived import with_calendar
from tracks.runs import begins_run

# Earlier readings and saved models give each animal the hemisphere of most of her fixes.
BY_PLACE, BY_ANIMAL = "place", "animal"
_ANOTHER_YEAR = pd.Timedelta(days=183)


def with_seasons(dataset: Dataset, rule: str = BY_PLACE) -> Dataset:
    """Without a column for it, a track is a run of one season, named by the day that it begins."""
    fixes, covariates = dataset.table, dataset.covariates
    given = named("season", covariates)
    if dataset.on_clock:
        southern = _southern(dataset, rule)
        covariates = with_calendar(covariates, fixes["time"], dataset.timezone, southern)
    if "track" in dataset.roles:
        return dataset.with_frames(covariates=covariates)
    if not dataset.on_clock:
        return dataset.with_frames(table=fixes.assign(track="1"))

    # Seasons turn on the same days everywhere, so crossing the equator ends no track.
    periods = covariates[given] if given else _seasons(dataset, pd.Series(False, fixes.index))
    begins = (fixes["time"].diff() > _ANOTHER_YEAR) | begins_run(fixes["animal"], periods)
    names = fixes["time"][begins].dt.strftime("%Y-%m-%d ") + covariates[given or "season"][begins]
    tracks = names.str.strip().array.take(begins.cumsum().to_numpy() - 1)
    return dataset.with_frames(table=fixes.assign(track=tracks), covariates=covariates)


def seasons_by(dataset: Dataset, rule: str) -> pd.Series:
    """Each fix's season, in its own hemisphere or, by `rule`, its animal's median latitude's."""
    return _seasons(dataset, _southern(dataset, rule))


def season_rule(dataset: Dataset) -> str | None:
    """The rule that its seasons follow; none if they are its files' own."""
    if dataset.on_clock and "season" in dataset.covariates:
        for rule in (BY_PLACE, BY_ANIMAL):
            if (dataset.covariates["season"] == seasons_by(dataset, rule)).all():
                return rule
    return None


def _southern(dataset: Dataset, rule: str) -> pd.Series:
    latitude = dataset.table["latitude"]
    if rule == BY_ANIMAL:
        latitude = latitude.groupby(dataset.table["animal"]).transform("median")
    return (latitude < 0) & (dataset.layout != PLANAR)


def _seasons(dataset: Dataset, southern: pd.Series) -> pd.Series:
    fixes = dataset.table
    return with_calendar(fixes[[]], fixes["time"], dataset.timezone, southern)["season"]
