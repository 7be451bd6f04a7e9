import textwrap

import pytest

import tracks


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
