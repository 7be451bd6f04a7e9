"""Fits and their stored results."""
