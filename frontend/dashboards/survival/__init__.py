"""The dashboard of a survival analysis."""
