"""The first stage: rows to entries, which say who did what from when."""
