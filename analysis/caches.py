"""Keeping PyTensor's compiled code with ours."""

import os

from tracks.caches import cache_folder


def point_pytensor_at_cache() -> None:
    """PyTensor reads its flags once, on import. Those that the user set come last, and win."""
    ours = f'base_compiledir="{(cache_folder() / "pytensor").as_posix()}"'
    theirs = os.environ.get("PYTENSOR_FLAGS", "")
    if "compiledir" not in theirs:
        os.environ["PYTENSOR_FLAGS"] = f"{ours},{theirs}"
