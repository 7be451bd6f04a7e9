"""Sentences about shares of time."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.results import Contents
from analysis.core.wording import listed, percent
from analysis.sequences.coverage import KINDS
from tracks.ethograms.budgets import DENOMINATORS

_WELL_COVERED, _MUCH_BETWEEN_FIXES, _MOST_NAMED = 0.9, 0.2, 5
_EVIDENCE = {
    "measured": "in measured steps",
    "between_fixes": "in longer intervals between fixes",
    "stayed": "in silences that end where they began",
}


def describe_budget(contents: Contents) -> Iterator[str]:
    """The three largest shares of time, if there are several, and what time they are shares of."""
    if contents.has("budget") and contents.table("budget")["state"].nunique() > 1:
        first, *others = (
            contents.table("budget").query("group == 'all'").nlargest(3, "share").to_dict("records")
        )
        whole = str(contents.summary.get("denominator", ""))
        opening = f"Of {DENOMINATORS[whole]}, the most" if whole else "The most"
        sentence = f"{opening} time went to {first['state']}: {percent(first, 'share')}."
        rest = listed([f"{row['state']} ({row['share']:.0%})" for row in others])
        if rest:
            sentence += f" Then came {rest}."
        if "replicates" in first:
            sentence += f" The interval rests on {first['replicates']}."
        yield sentence
    if contents.has("coverage"):
        yield _describe_coverage(contents.table("coverage"))


def _describe_coverage(coverage: pd.DataFrame) -> str:
    """Of all the animals' time together, and then of those that have the least."""
    whole = coverage["tracked_s"] @ coverage[["covered", *KINDS]] / coverage["tracked_s"].sum()
    sentence = f"The states cover {whole['covered']:.0%} of the tracked time"
    parts = [
        f"{whole[kind]:.0%} {words}" for kind, words in _EVIDENCE.items() if whole[kind] >= 0.005
    ]
    sentence += f": {listed(parts)}." if len(parts) > 1 else "."
    least = coverage[coverage["covered"] < min(whole["covered"] - 0.1, _WELL_COVERED)]
    least = least if len(least) else coverage[coverage["covered"] == 0]
    shares = [
        f"{row.covered:.0%} for '{row.animal}'" for row in least.sort_values("covered").itertuples()
    ]
    if len(shares) > _MOST_NAMED:
        shares[_MOST_NAMED - 1 :] = [f"little more for {len(shares) - _MOST_NAMED + 1} others"]
    if shares:
        sentence += f" It is only {listed(shares)}."
    if whole["between_fixes"] >= _MUCH_BETWEEN_FIXES:
        sentence += " Short stays go unseen in the longer intervals, so mean stays may be too long."
    if whole["covered"] < _WELL_COVERED:
        sentence += " Budgets say nothing about the rest, when fixes were too few or too far apart."
    return sentence
