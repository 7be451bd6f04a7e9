"""Counting how often intervals hold the truth."""

import numpy as np
import pandas as pd


def covered(table):
    hits = table["truth"].between(table["lower"], table["upper"])
    return hits.set_axis(pd.MultiIndex.from_frame(table[["parameter", "level"]]))


def report_coverage(studies):
    """Each study is what `covered` gave, and a dictionary of further figures to average."""
    hits = pd.DataFrame([hits for hits, _ in studies]).astype(float)
    rates = hits.mean()
    print(f"{len(studies)} studies: {np.nanmean(hits):.1%} of the intervals hold the truth")
    print(rates.groupby(level=0).mean().round(3).to_string())
    print("The lowest:", rates.nsmallest(4).round(3).to_string(), sep="\n")
    print(pd.DataFrame([facts for _, facts in studies]).mean().round(3).to_string())
