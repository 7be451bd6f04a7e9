"""Keeping data: backups, checks of stored files, and upgrades of the database."""
