"""The study's design, as its data show it: what was replicated, and at which level."""
