"""Where compiled code is kept between fits."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    chosen = os.environ.get("ETHOSTATE_CACHE")
    return Path(chosen or platformdirs.user_cache_dir("ethostate", appauthor=False)).absolute()


def point_pytensor_at_cache() -> None:
    """PyTensor reads its flags once, on import. Those that the user set come last, and win."""
    ours = f'base_compiledir="{(cache_folder() / "pytensor").as_posix()}"'
    theirs = os.environ.get("PYTENSOR_FLAGS", "")
    if "compiledir" not in theirs:
        os.environ["PYTENSOR_FLAGS"] = f"{ours},{theirs}"
