"""The model's states against labels that came with the fixes."""

from collections.abc import Mapping, Sequence

import pandas as pd

from tracks.reading.names import plain
from tracks.reading.numbers import is_missing

_MOST_LABELS = 60


def compare_with_labels(
    labels: pd.Series, decoded: pd.Series, states: Sequence[str], matches: Mapping[str, list[str]]
) -> dict[str, pd.DataFrame]:
    """`confusion` counts steps by label and state. `agreement` judges each label that has states.

    Accuracy is the share of a label's steps that got one of its states. Reliability is the share
    of the labelled steps in those states that have the label.
    """
    pairs = pd.DataFrame({"label": labels.to_numpy(), "state": decoded.to_numpy()})[
        ~is_missing(labels).to_numpy()
    ]
    if not 0 < pairs["label"].nunique() <= _MOST_LABELS:
        return {}
    counts = pd.crosstab(pairs["label"], pairs["state"]).reindex(columns=list(states), fill_value=0)
    wanted = {plain(state): [state] for state in states} | {
        plain(name): own for name, own in matches.items()
    }
    rows = []
    for label, row in counts.iterrows():
        # The fifth state has one name with terrain, and another without.
        own = [state if state in states else states[-1] for state in wanted.get(plain(label), [])]
        hits = row[own].sum() if own else float("nan")
        claimed = counts[own].to_numpy().sum() or float("nan")
        rows.append((label, "+".join(own), row.sum(), hits / row.sum(), hits / claimed))
    return {
        "confusion": counts.stack().reset_index(name="steps"),
        "agreement": pd.DataFrame(
            rows, columns=["label", "states", "steps", "accuracy", "reliability"]
        ),
    }
