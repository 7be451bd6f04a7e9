"""Inputs, analyses and families from outside these packages."""

import importlib
import os


def load_plugins() -> None:
    """Each module that `ETHOSTATE_PLUGINS` names registers what it has as it is imported."""
    for name in os.environ.get("ETHOSTATE_PLUGINS", "").replace(",", " ").split():
        importlib.import_module(name)
