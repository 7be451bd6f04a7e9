"""The scheme of Gygax et al. 2022, for replicating their analyses."""

import pandas as pd

from analysis.regression.own_columns import source_of
from tracks import InputError
from tracks.errors import quoted

_ADDED_S = 0.5


def as_in_the_paper(
    stays: pd.DataFrame, columns: pd.DataFrame, transitions: pd.DataFrame, notes: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """A stay counts only for the exit that it took, and unfinished stays are dropped.

    A transition that an observation lacks gets one censored stay, as long as all the others.
    """
    own = [name for name in columns if source_of(name) in ("state", "behaviour")]
    steady = columns.drop(columns=own).groupby(stays["observation"]).nunique().max() <= 1
    if not steady.all():
        raise InputError(
            "The paper's scheme imputes whole observations, within which "
            f"{quoted(steady.index[~steady])} changes. Take it out of the formula, or use --scheme "
            "competing."
        )
    ended = stays[stays["next"].notna()]
    ended = ended.assign(risk=ended["state"] + ">" + ended["next"], row=ended.index)
    days = ended.groupby("observation", as_index=False).agg(
        duration_s=("duration_s", "sum"), animal=("animal", "first"), row=("row", "first")
    )
    exits = pd.DataFrame({"state": transitions["from"], "risk": transitions["name"]})
    imputed = (
        days.assign(sequence=0)
        .merge(exits, "cross")
        .merge(ended[["observation", "risk"]].drop_duplicates(), "left_anti")
    )
    table = pd.concat([ended, imputed], ignore_index=True)
    columns = columns.iloc[table.pop("row")].reset_index(drop=True)
    notes.append(
        f"This replicates the paper's scheme, with {len(imputed):,} imputed stays. It says nothing "
        "valid about which exit is likelier, so no probabilities are given."
    )
    return (
        table.assign(duration_s=table["duration_s"] + _ADDED_S, floor_s=0.0),
        columns.assign(**dict.fromkeys(own, table["state"])),
        transitions.assign(risk=transitions["name"]),
    )
