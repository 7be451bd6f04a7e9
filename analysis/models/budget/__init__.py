"""Activity budgets: the share of time in each state."""
