"""Uploaded files and their readings."""
