"""Sentences about shares of time."""

from collections.abc import Iterator

from analysis.core.results import Contents
from analysis.core.wording import listed, percent
from tracks.ethograms.budgets import DENOMINATORS


def describe_budget(contents: Contents) -> Iterator[str]:
    """One text on the three largest shares of time, or none without a budget of several states."""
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
