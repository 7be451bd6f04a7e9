"""Several files as one, which goes with a result and which only Ethostate reads."""

import io
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

from tracks import InputError


def pack(write: Callable[[Path], None]) -> bytes:
    """A zip of what `write` puts into a folder. Parquet is compressed already."""
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(packed, "w") as archive:
        write(Path(folder))
        for path in sorted(Path(folder).iterdir()):
            archive.write(path, path.name)
    return packed.getvalue()


class Packed:
    """The files that `pack` was given. `title` is what a refusal calls them."""

    def __init__(self, contents: bytes, title: str) -> None:
        self._damaged = InputError(f"{title} is damaged. Use another copy of it, or fit again.")
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(contents))
        except zipfile.BadZipFile as error:
            raise self._damaged from error
        self.names = self._archive.namelist()

    def open(self, name: str) -> IO[bytes]:
        try:
            return io.BytesIO(self._archive.read(name))
        except (zipfile.BadZipFile, KeyError) as error:
            raise self._damaged from error
