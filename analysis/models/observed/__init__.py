"""What can be said about a dataset before any model is fitted."""
