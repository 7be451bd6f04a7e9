"""Times to each exit that follow a family: Weibull, gamma, lognormal or exponential."""
