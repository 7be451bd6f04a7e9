"""From a dataset to what the engine is given: steps, columns and labels."""
