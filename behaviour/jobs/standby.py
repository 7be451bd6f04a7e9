"""Children that have done their importing before there is a job for them."""

import contextlib
import json
import subprocess
import threading
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from behaviour.jobs.child import STANDING_BY
from behaviour.processes import give_way, spawn


class Standby:
    """Each child does one job, so that no job inherits another's data or memory."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: dict[str, subprocess.Popen[bytes] | None] = {}

    def keep(self, module: str) -> None:
        """From now on, have a child of this module waiting."""
        with self._lock:
            self._waiting[module] = self._waiting.get(module) or _start(module, STANDING_BY)

    @contextlib.contextmanager
    def working(self, module: str, folder: Path) -> Iterator[subprocess.Popen[bytes]]:
        """A child at work in the folder. The next starts afterwards, so as not to slow it."""
        with self._lock:
            if child := self._waiting.get(module):
                self._waiting[module] = None
        if child is None or child.poll() is not None:
            child = _start(module)
        try:
            with child:
                assert child.stdin
                child.stdin.write(f"{json.dumps(str(folder))}\n".encode())
                child.stdin.flush()
                yield child
        finally:
            if module in self._waiting:
                self.keep(module)


def _start(module: str, *arguments: str) -> subprocess.Popen[bytes]:
    child = spawn(module, *arguments, folder=settings.DATA_FOLDER, capture=True)
    give_way(child)
    return child


standby = Standby()
