"""What awkward inputs cost, each under a cap on memory and time."""
