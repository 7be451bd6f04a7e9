"""Studies as they are really run, fitted with default settings, and scored by what a user reads."""
