"""Files as they were given, and what is packed inside them."""

import gzip
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tracks.errors import InputError, quoted

MAX_BYTES = 2_000_000_000
MAX_FILES = 10_000
EXTRAS = ("animals", "dem", "area")
TOO_LARGE = (
    f"The data are larger than the limit of {MAX_BYTES / 1e9:g} GB, unpacked. "
    "Split them by animal or by year."
)
TOO_MANY_FILES = (
    f"The upload has more files than the limit of {MAX_FILES:,}, counting those in archives. "
    "Join some, or add the rest to the dataset afterwards."
)
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
_MAX_DEPTH = 3
_CHUNK_BYTES = 1 << 24
_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.|~\$|Thumbs\.db)")
_DATA = re.compile(r"(?i)\.(csv|tsv|txt|tab|dat|xlsx|xls|ods|gz|zip|gpx|boris)$")
_PROSE = re.compile(r"(?i)(^|/)[^/]*(readme|licen[cs]e|citation)[^/]*$")


@dataclass(frozen=True)
class SourceFile:
    """Files that were added to a dataset later have a higher `batch`.

    The `purpose` is `data`, `animals` (their sheet), `dem` (an elevation model) or `area`.
    """

    name: str
    path: Path
    batch: int = 0
    purpose: str = "data"

    def size(self) -> int:
        try:
            with self.path.open("rb") as stream:
                return stream.seek(0, io.SEEK_END)
        except OSError as error:
            raise InputError(
                f"{self.path} cannot be opened ({error.strerror}). Check the path."
            ) from error


def check_sizes(files: Sequence[tuple[str, int]]) -> None:
    """Refuse what can be refused from the names and sizes of files that come together."""
    if not files:
        raise InputError("No file was given. Choose at least one.")
    _check_count(len(files))
    if repeated := [name for name, n in Counter(name for name, _ in files).items() if n > 1]:
        raise InputError(f"Two files are called {quoted(repeated)}. Rename one or leave it out.")
    if empty := [name for name, size in files if size == 0]:
        raise InputError(f"{empty[0]} is empty. Export the data again and check the file's size.")
    check_total(sum(size for _, size in files))


def check_total(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(TOO_LARGE)


def _check_count(files: int) -> None:
    if files > MAX_FILES:
        raise InputError(TOO_MANY_FILES)


def is_workbook(data: bytes) -> bool:
    if not data.startswith(_ZIP_MARKS):
        return data.startswith(b"\xd0\xcf\x11\xe0")
    return bool(
        {"[Content_Types].xml", "mimetype"} & set(zipfile.ZipFile(io.BytesIO(data)).namelist())
    )


class Unpacker:
    """Opens archives, within one limit on all that comes out. `skipped` names what is no table."""

    def __init__(self) -> None:
        self._bytes = 0
        self.skipped: list[str] = []

    def unpack(self, file: SourceFile) -> Iterator[tuple[str, bytes]]:
        try:
            yield from self._unpack(file.name, file.path.read_bytes(), depth=0)
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError) as error:
            raise InputError(
                f"{file.name} is a damaged or locked archive. Pack it again, with no password."
            ) from error

    def _unpack(self, name: str, data: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
        if depth > _MAX_DEPTH:
            raise InputError(f"{name} has archives inside archives. Unpack them first.")
        if data.startswith(b"\x1f\x8b"):
            yield from self._unpack(name, self._gunzip(data), depth + 1)
        elif data.startswith(_ZIP_MARKS):
            archive = zipfile.ZipFile(io.BytesIO(data))
            # zipfile reads no more of a member than its stated size.
            size = sum(member.file_size for member in archive.infolist())
            check_total(self._bytes + size)
            if is_workbook(data):
                self._bytes += size
                yield name, data
            else:
                for member in self._members(name, archive):
                    yield from self._unpack(member, archive.read(member), depth + 1)
        else:
            self._bytes += len(data)
            check_total(self._bytes)
            yield name, data

    def _gunzip(self, data: bytes) -> bytes:
        # The last four bytes state the size, though only of the last part and modulo 4 GB.
        stated = int.from_bytes(data[-4:], "little")
        unpacked = io.BytesIO()
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                # A file that was cut short ends in noise, so the statement waits for some proof.
                proven = unpacked.write(chunk) == _CHUNK_BYTES and stated < 1100 * len(data)
                check_total(self._bytes + max(unpacked.tell(), stated if proven else 0))
        return unpacked.getvalue()

    def _members(self, name: str, archive: zipfile.ZipFile) -> list[str]:
        files = sorted({each.filename for each in archive.infolist() if not each.is_dir()})
        files = [each for each in files if not _CLUTTER.search(each)]
        _check_count(len(files))
        tables = [each for each in files if _DATA.search(each) and not _PROSE.search(each)]
        if not tables:
            raise InputError(f"{name} holds no table. Pack CSV, xlsx, GPX or BORIS files into it.")
        self.skipped += sorted(set(files) - set(tables))
        return tables
