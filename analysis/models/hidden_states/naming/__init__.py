"""Renaming and merging the states of a finished fit, with no new one."""
