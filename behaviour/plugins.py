"""Inputs, analyses and families from outside these packages."""

import importlib
import os
import sys


def load_plugins() -> None:
    """Each module that `ETHOSTATE_PLUGINS` names registers what it has as it is imported."""
    for name in os.environ.get("ETHOSTATE_PLUGINS", "").replace(",", " ").split():
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            sys.exit(f"The plug-in '{name}' in ETHOSTATE_PLUGINS cannot be loaded: {error}.")
