"""Multi-state survival models of behaviour sequences."""
