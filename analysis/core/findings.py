"""The sentences that open a result: what was seen, and which effects survive the search."""

from analysis.core.record import Outputs
from analysis.core.results import Contents
from analysis.core.summaries import Summary


def count_searched(contents: Contents) -> int:
    """How many contrasts the findings consider."""
    if contents.has("contrasts") and "searched" in contents.table("contrasts"):
        return int(contents.table("contrasts")["searched"].sum())
    return 0


def write_findings(contents: Contents, outputs: Outputs) -> Summary:
    """The summary's `findings`, with what was asked before the description, and their counts."""
    sentences, effects = list(outputs.opening(contents)), []
    if count := count_searched(contents):
        contrasts = contents.table("contrasts")
        effects = list(outputs.effects(contrasts[contrasts["clear"]]))
        searched = f"{count:,} comparison{'s' * (count != 1)} of {outputs.compared}"
        sentences.append(outcome_of_search(searched, len(effects)))
    # A mere count of the effects would make a poor headline.
    leading = 2 if effects and len(sentences) == 1 else 1
    if effects:
        sentences += effects + contents.summary.get("confounded", [])
    sentences += contents.summary.get("unjudged", [])
    sentences += [*outputs.advise(contents), *outputs.describe(contents)]
    # Trips have a search of their own, whose outcome stands with them.
    of_trips = (
        contents.table("trip_contrasts")["clear"].sum() if contents.has("trip_contrasts") else 0
    )
    named = len(effects) + int(of_trips)
    return {"findings": sentences, "effects_named": named, "leading_findings": leading}


def outcome_of_search(searched: str, named: int) -> str:
    """`searched` is such as: 12 comparisons of the states."""
    if not named:
        return (
            f"No effect is clear, once chance is allowed for across {searched}. The intervals "
            "show how large one could still be."
        )
    amount = "One effect is" if named == 1 else f"{named:,} effects are"
    return f"{amount} clear, with chance allowed for across {searched}."
