"""Labels that came with the fixes: as anchors for the states, and as a test of them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from analysis.core.arrays import Floats
from analysis.models.flight.states import ALL_STATES, FLAPPING, LEVEL, OROGRAPHIC, PERCHING
from tracks import InputError
from tracks.errors import quoted
from tracks.reading.names import plain

_MOST_LABELS = 60
# A label is taken to be wrong once in a thousand, so that one slip cannot bend a state.
_LOG_SLIP = np.log(1e-3)
Matches = Mapping[str, list[str]]


def _states_of(label: str, states: Sequence[str], matches: Matches) -> list[str]:
    wanted = {plain(state): [state] for state in states} | {
        plain(name): own for name, own in matches.items()
    }
    return list(dict.fromkeys(_spelled(state, states) for state in wanted.get(plain(label), [])))


def _spelled(state: str, states: Sequence[str]) -> str:
    """Level flight has several names, by what the terrain and the birds allow to be told apart."""
    kinds = (LEVEL, FLAPPING, OROGRAPHIC)
    if state in kinds and state not in states and PERCHING in states:
        return next((kind for kind in kinds if kind in states), state)
    return state


def check_matches(matches: Matches, states: Sequence[str]) -> None:
    """Refuses a match of a label to a state that the model could not have."""
    known = {*states, *(ALL_STATES if set(states) <= set(ALL_STATES) else ())}
    if unknown := {state for own in matches.values() for state in own} - known:
        raise InputError(f"{quoted(unknown)} is not a state. Use {quoted(states)}.")


def matches_any(labels: pd.Series, states: Sequence[str], matches: Matches) -> bool:
    """Whether any label rules out a state."""
    return any(
        0 < len(_states_of(name, states, matches)) < len(states)
        for name in labels.dropna().unique()
    )


def about_the_labels(labels: pd.Series, matches: Matches) -> list[str]:
    """Notes on what could not be compared."""
    names = labels.dropna().unique()
    if len(names) > _MOST_LABELS:
        return [
            f"There are {len(names):,} different labels, over the limit of {_MOST_LABELS}, so the "
            "states are not compared with them."
        ]
    seen = set(map(plain, names))
    if unused := [name for name in matches if plain(name) not in seen]:
        return [f"No step has the label {quoted(unused)}, so its match to a state is not used."]
    return []


def anchors(labels: pd.Series, states: Sequence[str], matches: Matches) -> Floats:
    """What each step's label adds to each state's log density, with shape (states, steps)."""
    if not matches_any(labels, states, matches):
        raise InputError(
            f"No label matches a state. Match some (--match-label LABEL=STATE) to {quoted(states)}."
        )
    codes, names = pd.factorize(labels)
    allowed = [np.isin(states, _states_of(name, states, matches) or states) for name in names]
    return np.ascontiguousarray(
        _LOG_SLIP * ~np.array([*allowed, np.ones(len(states), bool)])[codes].T
    )


def compare_with_labels(
    labels: pd.Series, decoded: Sequence[str], states: Sequence[str], matches: Matches
) -> dict[str, pd.DataFrame]:
    """`confusion` and `agreement`, or neither if there are no labels or too many."""
    if tables := count_by_label(labels, decoded, states):
        tables["agreement"] = agreement_table(tables["confusion"], matches)
    return tables


def count_by_label(
    labels: pd.Series, decoded: Sequence[str], states: Sequence[str]
) -> dict[str, pd.DataFrame]:
    """`confusion`, which counts steps by label and state."""
    pairs = pd.DataFrame({"label": labels.to_numpy(), "state": np.asarray(decoded)}).dropna()
    if not 0 < pairs["label"].nunique() <= _MOST_LABELS:
        return {}
    counts = pd.crosstab(pairs["label"], pairs["state"]).reindex(columns=list(states), fill_value=0)
    return {"confusion": counts.stack().reset_index(name="steps")}


def agreement_table(confusion: pd.DataFrame, matches: Matches) -> pd.DataFrame:
    """It judges each label that has states.

    Accuracy is the share of a label's steps that got one of its states. Reliability is the share
    of the labelled steps in those states that have the label.
    """
    counts = confusion.set_index(["label", "state"])["steps"].unstack()
    states, rows = list(confusion["state"].unique()), []
    for label, row in counts.iterrows():
        own = [state for state in _states_of(label, states, matches) if state in states]
        hits = row[own].sum() if own else float("nan")
        claimed = counts[own].to_numpy().sum() or float("nan")
        rows.append((label, "+".join(own), row.sum(), hits / row.sum(), hits / claimed))
    return pd.DataFrame(rows, columns=["label", "states", "steps", "accuracy", "reliability"])
