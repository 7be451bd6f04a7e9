"""Bytes to a table of text, to columns with roles, to typed values."""
