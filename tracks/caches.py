"""Where compiled code and terrain tiles are kept between fits."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """`ETHOSTATE_CACHE` if it is set, or else the user's cache folder, as an absolute path."""
    chosen = os.environ.get("ETHOSTATE_CACHE")
    return Path(chosen or platformdirs.user_cache_dir("ethostate", appauthor=False)).absolute()
