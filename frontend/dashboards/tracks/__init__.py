"""The dashboard of a flight or movement analysis."""
