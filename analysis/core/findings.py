"""The sentences that open a result: what was seen, and which effects survive the search."""

import re

from analysis.core.record import Outputs
from analysis.core.results import Contents
from analysis.core.summaries import Summary

_OUTCOME = re.compile(r"(No effect is|One effect is|[\d,]+ effects are) clear, ")
_DESCRIPTION = re.compile(r"(The|Of .*, the) most time went to |The levels of ")


def count_searched(contents: Contents) -> int:
    """How many contrasts the findings consider."""
    if contents.has("contrasts") and "searched" in contents.table("contrasts"):
        return int(contents.table("contrasts")["searched"].sum())
    return 0


def write_findings(contents: Contents, outputs: Outputs) -> Summary:
    """The summary's `findings` and `effects_named`."""
    sentences, effects = list(outputs.describe(contents)), []
    if count := count_searched(contents):
        contrasts = contents.table("contrasts")
        effects = list(outputs.effects(contrasts[contrasts["clear"]]))
        searched = f"{count:,} comparison{'s' * (count != 1)} of {outputs.compared}"
        sentences.append(outcome_of_search(searched, len(effects)))
    if effects:
        sentences += effects + contents.summary.get("confounded", [])
    sentences += contents.summary.get("unjudged", [])
    # Trips have a search of their own, whose outcome `describe` tells.
    of_trips = (
        contents.table("trip_contrasts")["clear"].sum() if contents.has("trip_contrasts") else 0
    )
    named = len(effects) + int(of_trips)
    return {"findings": [*sentences, *outputs.advise(contents)], "effects_named": named}


def outcome_of_search(searched: str, named: int) -> str:
    """`searched` is such as: 12 comparisons of the states."""
    if not named:
        return (
            f"No effect is clear, once chance is allowed for across {searched}. The intervals "
            "show how large one could still be."
        )
    amount = "One effect is" if named == 1 else f"{named:,} effects are"
    return f"{amount} clear, with chance allowed for across {searched}."


def _first(pattern: re.Pattern[str], findings: list[str], start: int = 0) -> int | None:
    return next((at for at in range(start, len(findings)) if pattern.match(findings[at])), None)


def answer_first(findings: list[str]) -> list[str]:
    """With the search for effects moved before the description, which begins with the budget.

    Warnings, the time at risk and trips come before both, and stay there.
    """
    described = _first(_DESCRIPTION, findings) or 0
    searched = _first(_OUTCOME, findings, described) or described
    return findings[:described] + findings[searched:] + findings[described:searched]


def headline(findings: list[str]) -> str:
    """The first of the answer or, where that counts the effects, the first of those."""
    first, *rest = answer_first(findings) or [""]
    return rest[0] if _OUTCOME.match(first) and rest and not first.startswith("No") else first
