"""What the summary of a dataset's overview holds."""

from analysis.core.summaries import Summary


class ObservedSummary(Summary, total=False):
    # Only of an ethogram.
    denominator: str
