"""The dashboard of a dataset, before any fit."""
