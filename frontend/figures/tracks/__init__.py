"""Tracks in space: maps, profiles and the 3D view."""
