"""How well raters agree about when each behaviour was going on."""

import itertools

import numpy as np
import pandas as pd
import scipy.sparse
from scipy.sparse.csgraph import connected_components

from tracks import Dataset
from tracks.ethograms.pieces.uncoded import is_blank

_COLUMNS = ["rater", "versus", "behaviour", "observations", "seconds", "first", "second", "both"]


def rater_agreement(dataset: Dataset) -> pd.DataFrame:
    """For each pair of raters and each behaviour, over the time that both of them scored.

    `overlap` is the time that both gave it, as a share of `either_s`, that which either did.
    `kappa` is Cohen's, for whether it was on or off at each moment. A scan stands for the time up
    to the next.
    """
    bouts = dataset.table[dataset.table["kind"] != "point"]
    if dataset.layout == "scans":
        bouts = bouts.assign(
            duration_s=-bouts.groupby(["observation", "channel"])["start_s"].diff(-1).fillna(0)
        )
    bouts = bouts.assign(end_s=bouts["start_s"] + bouts["duration_s"])
    scorings = _scorings(dataset.doubles).merge(bouts, on="observation")
    rows = [
        (rater, versus, *row)
        for _, recording in scorings.groupby("recording")
        for (rater, one), (versus, other) in itertools.combinations(recording.groupby("rater"), 2)
        for row in _shared_time(one, other)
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
        .assign(
            either_s=table["first"] + table["second"] - table["both"],
            overlap=both / (first + second - both),
            kappa=kappa,
        )
        .reset_index(drop=True)
    )


def _scorings(doubles: list[list[str]]) -> pd.DataFrame:
    """Each `rater` and `observation`, with its `recording`. A rater may have several."""
    names = ["rater", "observation"]
    scorings = pd.DataFrame(np.reshape(doubles, (-1, 2)), columns=names)
    numbers = scorings.groupby(names).ngroup().to_numpy()
    links = scipy.sparse.coo_array(
        (np.ones(len(doubles)), numbers.reshape(-1, 2).T), (len(numbers),) * 2
    )
    return scorings.assign(recording=connected_components(links)[1][numbers]).drop_duplicates()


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
        *one["behaviour"][~is_blank(one)],
        *other["behaviour"][~is_blank(other)],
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
