"""What the summary of a comparison of budgets holds."""

from analysis.models.hidden_states.summary import StatesSummary


class BudgetSummary(StatesSummary, total=False):
    """Of the inherited fields about decoding, an ethogram's result has only `animals`."""

    formula: str
    units: int
    # Only of an ethogram.
    denominator: str
