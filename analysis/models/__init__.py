"""A folder for each analysis."""
