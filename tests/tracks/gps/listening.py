"""A server on the loopback that an uploaded map must never ask for anything."""

import contextlib
import subprocess
import sys


@contextlib.contextmanager
def unvisited_address(folder):
    """It has a process of its own, because GDAL may keep Python's lock while it waits."""
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder, **pipes) as server:
        try:
            yield f"http://127.0.0.1:{server.stdout.readline().split()[5]}"
        finally:
            server.terminate()
        assert server.stderr.read() == ""
