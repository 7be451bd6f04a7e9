"""Hidden-state models of tracks: one engine, its two presets, and their results."""
