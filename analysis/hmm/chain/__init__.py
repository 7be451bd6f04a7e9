"""The chain of states: its recursions, and how covariates and a stay's age change its odds."""
