"""The second stage: entries to pieces with an end, in a file for each layout."""
