"""The dashboard of a comparison of budgets."""
