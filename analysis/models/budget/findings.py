"""Sentences about how shares of time differ between groups."""

from collections.abc import Iterator

import pandas as pd

from analysis.core.wording import AS_OBSERVED, estimate, plain


def effects(clear: pd.DataFrame) -> Iterator[str]:
    """A sentence for each clear contrast, with the observed difference where the model misfits."""
    for row in clear.to_dict("records"):
        sides = [f"{row['variable']}={row[side]}" for side in ("level", "versus")]
        where = "" if row["within"] == "all" else f", where {row['within']}"
        size = f"{estimate(row, 'difference', factor=100)} percentage points"
        if row["misfit"] and pd.notna(row["observed"]):
            size = f"{plain(100 * row['observed'], 2)} percentage points {AS_OBSERVED}"
        yield (
            f"The share of {row['state']} is {'higher' if row['difference'] > 0 else 'lower'} at "
            f"{sides[0]} than at {sides[1]}{where}: it differs by {size}, on {row['replicates']}."
        )
