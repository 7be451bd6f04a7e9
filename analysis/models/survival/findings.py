"""Sentences about how long stays last, and where they lead."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.results import Contents
from analysis.core.wording import (
    AS_OBSERVED,
    Row,
    estimate,
    length_of_time,
    listed,
    one_than_another,
    percent,
    plain,
)
from analysis.sequences.findings import describe_budget

_PAIR = ["setting", "versus", "from"]
_MOST_STATES_LISTED, _FEWEST_STAYS = 6, 10


def describe(contents: Contents) -> Iterator[str]:
    """The budget, the median stays, and the share of the commonest exit that has a rival."""
    yield from describe_budget(contents)
    answers = contents.table("answers").query("animals == 'population' and setting == 'all'")
    stays = answers.query("to == 'any' and quantity == 'median_s'").dropna(subset="median")
    ended = contents.table("transitions").groupby("from")["count"].sum()
    if len(stays := stays[stays["from"].map(ended) >= min(_FEWEST_STAYS, ended.max())]):
        rows = sorted(stays.to_dict("records"), key=_headline)
        if len(rows) > _MOST_STATES_LISTED:
            yield f"The median stay lasts from {_stay(rows[0])} to {_stay(rows[-1])}."
        else:
            yield f"The median stay lasts {listed([_stay(row) for row in rows])}."
    if len(exits := contents.table("transitions").query("probability < 0.9999 and `from` != to")):
        row = exits.loc[exits["count"].idxmax()]
        own = answers[(answers["from"] == row["from"]) & (answers["to"] == row["to"])]
        [answer] = own[own["quantity"] == "probability"].to_dict("records")
        share, remark = percent(row, "probability"), ""
        if answer.get("misfit"):
            share, remark = f"{answer['observed']:.0%}", f" {AS_OBSERVED}"
        yield f"Of the stays in {row['from']}, {share} lead to {row['to']}{remark}."


def _headline(answer: Row) -> float:
    return float(answer["observed" if answer.get("misfit") else "median"])


def _stay(answer: Row) -> str:
    text = f"{length_of_time(_headline(answer))} in {answer['from']}"
    return f"{text} {AS_OBSERVED}" if answer.get("misfit") else text


def effects(clear: pd.DataFrame) -> Iterator[str]:
    """A mean is named only where its median is not: the two are one effect."""
    times = clear[clear["measure"] == "ratio"].sort_values(
        "quantity", ascending=False, kind="stable"
    )
    for row in times.drop_duplicates([*_PAIR, "to"]).sort_index().to_dict("records"):
        stays = row["from"] if row["to"] == "any" else f"{row['from']} before {row['to']}"
        yield (
            f"Stays in {stays} are {'longer' if row['median'] > 1 else 'shorter'} "
            f"{one_than_another(row['setting'], row['versus'])}: their "
            f"{row['quantity'].removesuffix('_s')} is {_size(row, 1, 'times as long')}, on "
            f"{row['replicates']}."
        )
    for row in clear[clear["quantity"] == "probability"].to_dict("records"):
        yield (
            f"Stays in {row['from']} lead to {row['to']} {'more' if row['median'] > 0 else 'less'} "
            f"often {one_than_another(row['setting'], row['versus'])}: the chance changes by "
            f"{_size(row, 100, 'percentage points')}, on {row['replicates']}."
        )


def _size(contrast: Row, factor: float, unit: str) -> str:
    if contrast["misfit"] and pd.notna(contrast["observed"]):
        return f"{plain(factor * contrast['observed'])} {unit} {AS_OBSERVED}"
    return f"{estimate(contrast, factor=factor)} {unit}"
