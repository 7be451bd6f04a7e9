"""What covariates do to switching and to the long-run budget."""
