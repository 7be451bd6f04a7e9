"""A cache of compiled code that any workers, of any versions, can share.

Numba's own has an index for each function, which names numbered files and is written before them.
Workers that compile at once take the same number, and a file left by another version is read as
the new one. Either way, a call gets the code for other arguments. Here, each file is named after
everything that shaped it, and appears whole or not at all, so there is no index and no lock.
"""

import contextlib
import functools
import pickle
import uuid
import zlib
from collections.abc import Callable
from pathlib import Path

from analysis.inference.caches import compiled_folder, prune_compiled_code
from analysis.inference.fingerprints import TOOLCHAIN, digest, fingerprint
from analysis.inference.numba_internals import (
    BaseContext,
    Codegen,
    CompileResult,
    NullCache,
    rebuild,
    serialised,
)

_prune_once = functools.cache(prune_compiled_code)


class DiskCache(NullCache):  # type: ignore[misc]
    """The compiled forms of one function. `identify` says what it computes."""

    def __init__(self, name: str, identify: Callable[[], str]) -> None:
        self._name, self._identify = name, identify

    def _path(self, signature: object, codegen: Codegen) -> Path:
        processor = codegen.magic_tuple()
        key = digest(TOOLCHAIN, processor, self._identify(), fingerprint(signature))
        return compiled_folder() / f"{self._name[:40]}-{key}.nbc"

    def load_overload(self, signature: object, context: BaseContext) -> CompileResult | None:
        context.refresh()
        path = self._path(signature, context.codegen())
        try:
            # zlib brings a checksum: damaged machine code must never run.
            parts = pickle.loads(zlib.decompress(path.read_bytes()))
        except (OSError, zlib.error, ImportError, AttributeError):
            return None
        with contextlib.suppress(OSError):
            path.touch()
        return rebuild(context, parts)

    def save_overload(self, signature: object, compiled: CompileResult) -> None:
        holds_addresses = compiled.library.has_dynamic_globals
        if holds_addresses or not all(part.can_cache for part in compiled.lifted):
            return
        _prune_once()
        path = self._path(signature, compiled.codegen)
        partial = path.with_suffix(f".{uuid.uuid4().hex[:12]}.nbc")
        # A cache that is full, read-only or just deleted costs time, but no fit.
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                partial.write_bytes(zlib.compress(serialised(compiled), 1))
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
