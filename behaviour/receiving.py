"""Uploads wait in a temporary folder, closed, since a process may hold few files open."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler

from behaviour.storage import could_not_store


class ReceivedFile(UploadedFile):
    """It keeps its folder alive. Django's storage moves a file that has a temporary path."""

    def __init__(
        self, folder: "tempfile.TemporaryDirectory[str]", path: Path, name: str | None, size: int
    ) -> None:
        super().__init__(name=name, size=size)
        self._folder, self._path = folder, path

    def temporary_file_path(self) -> str:
        return str(self._path)

    def chunks(self, chunk_size: int | None = None) -> Iterator[bytes]:
        with self._path.open("rb") as stream:
            while chunk := stream.read(chunk_size or 2**20):
                yield chunk

    def close(self) -> None:
        """Django calls this for each file once the response is sent."""
        if Path(self._folder.name).exists():
            self._folder.cleanup()


class LostFile(UploadedFile):
    """One that found no room. It says so once it is read, where a page or the API can answer."""

    def __init__(self, error: OSError, name: str | None, size: int) -> None:
        super().__init__(name=name, size=size)
        self._error = error

    def chunks(self, chunk_size: int | None = None) -> Iterator[bytes]:
        raise could_not_store(self._error)

    def close(self) -> None:
        pass


class FolderUploadHandler(FileUploadHandler):
    _folder: "tempfile.TemporaryDirectory[str] | None" = None
    _error: OSError | None = None
    _count = 0

    def new_file(self, *arguments: Any, **options: Any) -> None:
        super().new_file(*arguments, **options)
        self._count += 1
        self.receive_data_chunk(b"", 0)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if self._error:
            return
        try:
            self._folder = self._folder or tempfile.TemporaryDirectory(prefix="ethostate-upload-")
            self._path = Path(self._folder.name) / str(self._count)
            with self._path.open("ab") as stream:
                stream.write(raw_data)
        except OSError as error:
            self._error = error

    def file_complete(self, file_size: int) -> UploadedFile:
        if self._error:
            return LostFile(self._error, self.file_name, file_size)
        assert self._folder is not None
        return ReceivedFile(self._folder, self._path, self.file_name, file_size)
