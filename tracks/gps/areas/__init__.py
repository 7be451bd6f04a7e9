"""Polygons to count the time in."""
