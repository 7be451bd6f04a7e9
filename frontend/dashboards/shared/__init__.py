"""What several dashboards have."""
