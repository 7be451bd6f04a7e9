"""Where compiled code is kept, and for how long."""

import contextlib
import os
import time
from pathlib import Path

from tracks.caches import cache_folder

MAX_BYTES = 10**9
MAX_UNUSED_S = 90 * 86400
# The last two are where version 0.1.0 kept it.
_COMPILED_FILES = ("compiled/*.nbc", "kernels/*/*/*.nb[ci]", "pytensor/numba/*.nb[ci]")


def compiled_folder() -> Path:
    """The part of the cache that holds compiled code. This does not create it."""
    return cache_folder() / "compiled"


def prune_compiled_code() -> None:
    """Delete what has long gone unused, and past the limit, what was used longest ago."""
    files = []
    for pattern in _COMPILED_FILES:
        # Another worker may be pruning too.
        for path in cache_folder().glob(pattern):
            with contextlib.suppress(OSError):
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
    total_bytes = 0
    for used, size, path in sorted(files, reverse=True):
        total_bytes += size
        if total_bytes > MAX_BYTES or time.time() - used > MAX_UNUSED_S:
            with contextlib.suppress(OSError):
                path.unlink()


def point_pytensor_at_cache() -> None:
    """PyTensor reads its flags once, on import. Those that the user set come last, and win."""
    ours = f'base_compiledir="{(cache_folder() / "pytensor").as_posix()}"'
    theirs = os.environ.get("PYTENSOR_FLAGS", "")
    if "compiledir" not in theirs:
        os.environ["PYTENSOR_FLAGS"] = f"{ours},{theirs}"
