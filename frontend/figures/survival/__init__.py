"""Curves over the time in a stay."""
