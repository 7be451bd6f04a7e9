"""What a survival model's formula may name, for each bout."""

import pandas as pd

from analysis.regression.study.drift import STUDY_DAY, study_days
from analysis.regression.variables import nameable_columns, time_of_day
from tracks import Dataset
from tracks.reading.times.seconds import to_instants


def bout_columns(dataset: Dataset) -> pd.DataFrame:
    """A row for each bout: the dataset's columns, its state, its times and what came before it.

    `elapsed` is in hours since the observation's first bout. The previous state is known only if it
    led straight into this one, and its duration in seconds only if its start was seen too.
    """
    bouts = dataset.table
    by_observation = bouts.groupby("observation")
    before = by_observation[["behaviour", "next", "duration_s", "start_known"]].shift()
    linked = before["next"] == bouts["behaviour"]
    previous = before["behaviour"].where(linked)
    elapsed_s = bouts["start_s"] - by_observation["start_s"].transform("min")
    clock = (
        time_of_day(dataset.local_times(to_instants(bouts["start_s"])))
        if dataset.on_clock
        else float("nan")
    )
    times = {"time_of_day": clock, "elapsed": (elapsed_s / 3600).round(2)}
    columns = nameable_columns(dataset)
    times[STUDY_DAY] = study_days(columns, bouts["start_s"] if dataset.on_clock else None)
    return columns.assign(
        **{name: hours for name, hours in times.items() if name not in columns},
        state=bouts["behaviour"],
        behaviour=bouts["behaviour"],
        animal=bouts["animal"],
        observation=bouts["observation"],
        previous=previous,
        before_previous=previous.shift().where(linked),
        previous_duration=before["duration_s"].where(linked & before["start_known"].eq(True)),
    )


def spells_out_the_exit(values: pd.Series, bouts: pd.DataFrame) -> bool:
    """Whether a column tells how stays end, as the paper's `type.trans` does."""
    ended = pd.DataFrame({"value": values, "from": bouts["behaviour"], "to": bouts["next"]})
    distinct = ended.dropna().drop_duplicates()
    branches = distinct.drop_duplicates(["from", "to"])["from"].duplicated().any()
    decides = not distinct.duplicated(["from", "value"]).any()
    follows = not distinct.duplicated(["from", "to"]).any()
    return bool(branches and decides and follows and len(ended) > 3 * len(distinct))
