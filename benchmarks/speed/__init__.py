"""Every analysis and export, timed through every interface."""
