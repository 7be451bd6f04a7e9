"""The pages of many files to one table of text."""
