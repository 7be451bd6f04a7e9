import textwrap

import pytest

import tracks
from tracks.importing import read_files
from tracks.reading.sources import SourceFile


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file, with keywords for the options."""

    def read(content, name="file.csv", **options):
        data = (
            content
            if isinstance(content, bytes)
            else textwrap.dedent(content).lstrip("\n").encode()
        )
        (tmp_path / name).write_bytes(data)
        return tracks.read(tmp_path / name, options=tracks.ReadOptions(**options))

    return read


@pytest.fixture
def read_many(tmp_path):
    """Read files by name. With `weekly`, each counts as added after the one before."""

    def read_many(contents, weekly=False, animals=None, **options):
        files = []
        for position, (name, text) in enumerate(contents.items()):
            (tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"))
            purpose = "animals" if name == animals else "data"
            files.append(SourceFile(name, tmp_path / name, position * weekly, purpose))
        return read_files(files, tracks.ReadOptions(**options))

    return read_many
