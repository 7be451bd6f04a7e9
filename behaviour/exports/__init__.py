"""Large files that a worker builds from a fit when someone asks, and that are kept a while."""
