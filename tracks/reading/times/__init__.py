"""Times and dates in any spelling, those that cannot be right, and what follows from them."""
