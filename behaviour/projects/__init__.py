"""People, their projects, and what each may do there."""
