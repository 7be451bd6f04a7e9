"""Formulas, a study's design, and models with random effects."""
