"""Rows of text to clean fixes."""
