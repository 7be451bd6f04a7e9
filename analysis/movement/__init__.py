"""Hidden-state models of movement."""
