"""Choosing among numbers of states, simpler models and the posterior's modes."""
