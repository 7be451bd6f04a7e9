"""Proportional hazards whose shape over a stay is left to the data."""
