"""From the animals that were studied to their population: replicates, means and intervals."""
