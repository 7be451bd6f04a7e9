"""What all models with coefficients and random intercepts share."""
