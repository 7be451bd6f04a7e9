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
    """The summary's `findings` and `effects_named`."""
    sentences, effects = list(outputs.describe(contents)), []
    if count := count_searched(contents):
        contrasts = contents.table("contrasts")
        effects = list(outputs.effects(contrasts[contrasts["clear"]]))
        searched = f"{count:,} comparisons of {outputs.compared}"
        sentences.append(_outcome_of_search(searched, len(effects)))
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
