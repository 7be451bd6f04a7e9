"""Tables that were laid out for a survival analysis, brought back to a row for each stay."""

import pandas as pd

from tracks.errors import refuse_cells
from tracks.reading.numbers import is_missing
from tracks.reading.rows import Rows
from tracks.reading.yes_no import NO, YES


def cut_off(rows: Rows) -> pd.Series:
    """Whether each row's bout is censored, by a column that says so or says that it was not."""
    role = next((role for role in ("censored", "event") if role in rows.roles), None)
    if role is None:
        return pd.Series(False, rows.index)
    text = rows.text(role)
    answers = text.str.lower()
    cut = ["right", "censored", "alive", *(YES if role == "censored" else NO)]
    ended = ["event", "dead", "died", *(NO if role == "censored" else YES)]
    meaning = "was cut off" if role == "censored" else "was seen to end"
    refuse_cells(
        text,
        ~answers.isin(cut + ended) & ~is_missing(text),
        f"does not say whether the bout {meaning}. Write 1 where it was and 0 where it was not.",
    )
    return answers.isin(cut) if role == "censored" else ~answers.isin(ended)


def as_stays(rows: Rows) -> None:
    """Rewrites `rows` if they are bare survival times, or have a row for each possible exit."""
    flagged = bool(rows.roles.keys() & {"censored", "event"})
    stateless = "behaviour" not in rows.roles and not rows.options.behaviour_column
    if rows.options.layout == "times" or (stateless and flagged and not rows.options.layout):
        _name_the_one_state(rows)
    elif flagged and rows.roles.keys() >= {"behaviour", "next"}:
        _drop_exits_not_taken(rows)


def _name_the_one_state(rows: Rows) -> None:
    if "time" in rows.roles and not rows.roles.keys() & {"duration", "end"}:
        rows.roles["duration"] = rows.roles.pop("time")
    rows.assume("Each row is read as a time from the state 'waiting' until the 'event'.")
    for role, value in [("behaviour", "waiting"), ("next", "event")]:
        rows.roles[role] = f"({role})"
        rows.set_column(f"({role})", pd.Series(value, rows.index, dtype=str))


def _drop_exits_not_taken(rows: Rows) -> None:
    """Censored rows that name a destination are no stays of their own, in two layouts.

    One has a row for each possible exit of each stay. The other, that of Gygax et al. 2022, adds a
    row as long as the whole observation for each transition that it lacks.
    """
    who, when = ["animal", "observation", "date", "file"], ["start", "time", "end", "duration"]
    cells = pd.DataFrame(
        {role: rows.text_or_blank(role) for role in [*who, *when, "behaviour", "next"]}
    )
    cells = cells.assign(file=rows.source("file"), cut=cut_off(rows))
    cells = cells[~is_missing(cells["next"])]
    unseen = cells[cells["cut"]]
    lengths = unseen.drop_duplicates([*who, "duration", "behaviour"])
    if "duration" in rows.roles and lengths.duplicated([*who, "duration"]).mean() > 0.2:
        rows.drop(unseen.index, "imputed for a transition that was not seen")
        return
    stay = [*who, *when, "behaviour"]
    # Stays that happen to be alike are told apart by how often their exit has come up.
    cells["repeat"] = cells.groupby([*stay, "next"]).cumcount()
    further = cells.sort_values("cut", kind="stable").duplicated([*stay, "repeat"]) & cells["cut"]
    if further.sum() >= len(unseen) / 4:
        rows.drop(further, "an exit that was not taken")
