"""The model held against its data."""
