"""Bouts of behaviour from each layout of ethogram."""
