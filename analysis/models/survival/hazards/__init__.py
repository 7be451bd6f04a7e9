"""The shapes that a hazard may have over a stay."""
