"""How well raters agree about when each behaviour was going on."""

import itertools

import numpy as np
import pandas as pd

from tracks import Dataset

_COLUMNS = ["rater", "versus", "behaviour", "observations", "seconds", "first", "second", "both"]


def rater_agreement(dataset: Dataset) -> pd.DataFrame:
    """For each pair of raters and each behaviour, over the time that both of them scored.

    `overlap` is the time that both gave it, as a share of the time that either did. `kappa` is
    Cohen's, for whether it was on or off at each moment. A scan stands for the time up to the next.
    """
    bouts = dataset.table[dataset.table["kind"] != "point"]
    if dataset.layout == "scans":
        bouts = bouts.assign(
            duration_s=-bouts.groupby(["observation", "channel"])["start_s"].diff(-1).fillna(0)
        )
    by_observation = dict(
        list(bouts.assign(end_s=bouts["start_s"] + bouts["duration_s"]).groupby("observation"))
    )
    recordings: dict[tuple[str, str], set[tuple[str, str]]] = {}
    for rater, observation, other, its in dataset.doubles:
        recordings.setdefault((rater, observation), {(rater, observation)}).add((other, its))
    rows = [
        (one[0], other[0], *row)
        for scorings in recordings.values()
        for one, other in itertools.combinations(sorted(scorings), 2)
        if one[1] in by_observation and other[1] in by_observation
        for row in _shared_time(by_observation[one[1]], by_observation[other[1]])
    ]
    table = pd.DataFrame(rows, columns=_COLUMNS).groupby(_COLUMNS[:3], as_index=False).sum()
    # A behaviour was off for both wherever neither scored it.
    whole = table[table["behaviour"] == ""][["rater", "versus", "observations", "seconds"]]
    table = table[table["behaviour"] != ""].drop(columns=["observations", "seconds"]).merge(whole)
    table = table[table["first"] + table["second"] > 0]
    first, second, both = (table[name] / table["seconds"] for name in ("first", "second", "both"))
    kappa = 2 * (both - first * second) / (first + second - 2 * first * second)
    return (
        table[_COLUMNS[:5]]
        .assign(overlap=both / (first + second - both), kappa=kappa)
        .reset_index(drop=True)
    )


def _shared_time(
    one: pd.DataFrame, other: pd.DataFrame
) -> list[tuple[str, int, float, float, float, float]]:
    start_s = max(one["start_s"].min(), other["start_s"].min())
    end_s = min(one["end_s"].max(), other["end_s"].max())
    edges = np.unique(
        np.clip(pd.concat([one, other])[["start_s", "end_s"]].to_numpy(), start_s, end_s)
    )
    rows = [("", 1, max(end_s - start_s, 0.0), 0.0, 0.0, 0.0)]
    for behaviour in {
        *one["behaviour"][one["kind"] != "uncoded"],
        *other["behaviour"][other["kind"] != "uncoded"],
    }:
        first, second = (
            np.searchsorted(np.sort(own["start_s"]), edges[:-1], "right")
            > np.searchsorted(np.sort(own["end_s"]), edges[:-1], "right")
            for own in (each[each["behaviour"] == behaviour] for each in (one, other))
        )
        widths = np.diff(edges)
        first_s, second_s, both_s = np.array([first, second, first & second]) @ widths
        rows.append((behaviour, 0, 0.0, first_s, second_s, both_s))
    return rows
