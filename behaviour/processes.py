"""Child processes that import our packages and not the user's, and never outlive their parent."""

import atexit
import contextlib
import gc
import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil


def spawn(module: str, *arguments: str, folder: Path, capture: bool) -> subprocess.Popen[bytes]:
    """Run a module in `folder`. Its standard input stays open for as long as we live."""
    paths = [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE if capture else None,
        # Ctrl-C reaches only the parent, which then ends its children in order. Linux would give a
        # new session an equal share of the processors, however low its priority.
        process_group=0,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def give_way(child: subprocess.Popen[bytes], *, to_jobs: bool = False) -> None:
    """So that pages stay quick while it computes on the same machine."""
    on_windows, elsewhere = ("IDLE", 19) if to_jobs else ("BELOW_NORMAL", 10)
    with contextlib.suppress(psutil.Error):
        psutil.Process(child.pid).nice(getattr(psutil, f"{on_windows}_PRIORITY_CLASS", elsewhere))


def collect_garbage_rarely() -> None:
    """Imports and compiling make millions of lasting objects, which need not be searched so often,
    nor once more at the end.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def end_tree(child: subprocess.Popen[bytes]) -> None:
    if child.poll() is None:
        descendants = _descendants(child.pid)
        child.kill()
        _kill(descendants)
    child.wait()


def exit_with_parent() -> None:
    """Call in a spawned child: it exits when its parent does, even if that was killed."""
    # On Windows, a read that waits on standard input itself blocks the import of some libraries.
    pipe = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def watch() -> None:
        os.read(pipe, 1)
        _kill(_descendants(os.getpid()))
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _descendants(pid: int) -> list[psutil.Process]:
    try:
        return psutil.Process(pid).children(recursive=True)
    except psutil.NoSuchProcess:
        return []


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()
