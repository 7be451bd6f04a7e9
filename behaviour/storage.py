"""Stored files, which are on the disk before any row points at them."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import IO

from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage

from tracks import InputError


class DurableStorage(FileSystemStorage):
    def _save(self, name: str, content: object) -> str:
        try:
            name = str(super()._save(name, content))  # type: ignore[misc]
            with open(self.path(name), "rb+") as stream:  # noqa: PTH123
                os.fsync(stream.fileno())
        except OSError:
            with contextlib.suppress(OSError):
                self.delete(name)
            raise
        return name


def checksum(stream: IO[bytes]) -> str:
    return checksum_of_chunks(iter(lambda: stream.read(2**20), b""))


def checksum_of_chunks(chunks: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def store_files(paths: Sequence[Path], stored_name: Callable[[str], str]) -> dict[str, object]:
    """Puts them into storage, and gives a job's `files` and `stored_bytes`."""
    checksums = {}
    for path in paths:
        with path.open("rb") as stream:
            checksums[path.name] = checksum(stream)
            default_storage.save(stored_name(path.name), File(stream))
    return {"files": checksums, "stored_bytes": sum(it.stat().st_size for it in paths)}


def remove_folder(name: str) -> None:
    shutil.rmtree(default_storage.path(name), ignore_errors=True)


def folder_bytes(name: str) -> int:
    paths = Path(default_storage.path(name)).rglob("*")
    return sum(path.stat().st_size for path in paths if path.is_file())


def could_not_store(error: OSError) -> InputError:
    return InputError(
        f"The server could not store the files ({error.strerror}). Ask its administrator to make "
        "room, and send them again."
    )
