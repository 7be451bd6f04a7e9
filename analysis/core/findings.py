"""The sentences that open a result: what was seen, and which effects survive the search."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from analysis.core.results import Contents
from analysis.models.hidden_states import findings as tracks
from analysis.models.survival import findings as stays
from analysis.sequences import findings as budgets


class _Writer(NamedTuple):
    """`effects` gives a sentence for each effect among the clear rows of the contrasts."""

    describe: Callable[[Contents], Iterator[str]]
    effects: Callable[[pd.DataFrame], Iterator[str]]
    compared: str


_TRACKS = _Writer(tracks.describe, tracks.effects, "switching")
_WRITERS = {
    "flight": _TRACKS,
    "movement": _TRACKS,
    "survival": _Writer(stays.describe, stays.effects, "stays and of where they lead"),
    "budget": _Writer(budgets.describe, budgets.effects, "shares of time"),
    "observed": _Writer(budgets.describe_observations, budgets.effects, "shares of time"),
}


def describe_result(contents: Contents) -> list[str]:
    return list(_WRITERS[contents.summary["model"]].describe(contents))


def count_searched(contents: Contents) -> int:
    """How many contrasts the findings consider."""
    if contents.has("contrasts") and "searched" in contents.table("contrasts"):
        return int(contents.table("contrasts")["searched"].sum())
    return 0


def write_findings(contents: Contents) -> dict[str, Any]:
    """The summary's `findings` and `effects_named`."""
    writer, sentences, effects = _WRITERS[contents.summary["model"]], describe_result(contents), []
    if count := count_searched(contents):
        contrasts = contents.table("contrasts")
        effects = list(writer.effects(contrasts[contrasts["clear"]]))
        sentences.append(
            _outcome_of_search(f"{count:,} comparisons of {writer.compared}", len(effects))
        )
    if effects:
        sentences += effects + contents.summary.get("confounded", [])
    sentences += contents.summary.get("unjudged", [])
    return {"findings": sentences, "effects_named": len(effects)}


def _outcome_of_search(searched: str, named: int) -> str:
    if not named:
        return (
            f"No effect is clear, once chance is allowed for across {searched}. The intervals "
            "show how large one could still be."
        )
    amount = "One effect is" if named == 1 else f"{named:,} effects are"
    return f"{amount} clear, with chance allowed for across {searched}."
