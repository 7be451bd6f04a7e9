"""Compiles the usual models while a new server is idle, in a process of its own."""

import contextlib

from analysis.rehearsing import rehearse
from behaviour.processes import collect_garbage_rarely, exit_with_parent

if __name__ == "__main__":
    exit_with_parent()
    collect_garbage_rarely()
    # A cache that cannot be written has no use for it.
    with contextlib.suppress(OSError):
        rehearse()
