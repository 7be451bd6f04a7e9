"""What a dataset's covariates are: their kinds, and their mistyped cells."""
