"""What a fitted survival model says, and how that stands beside the data."""
