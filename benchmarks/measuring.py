"""Timing whole commands, as a user would see them."""

import os
import platform
import subprocess
import sys
import threading
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
ETHOSTATE = [sys.executable, ROOT / "manage.py"]


def measure(command, limit_s=None, **environment):
    """Seconds on the clock, and the peak resident memory in GB."""
    began = time.perf_counter()
    child = subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL)
    timer = threading.Timer(limit_s, child.kill)
    timer.daemon = True
    timer.start()
    _, status, usage = os.wait4(child.pid, 0)
    timer.cancel()
    if limit_s and time.perf_counter() - began >= limit_s:
        raise TimeoutError
    if status:
        raise SystemExit(f"{command} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - began, usage.ru_maxrss * unit / 1e9


def describe_machine():
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"


def least_bulk_ess(draws):
    """Of an array with shape (chains, draws, parameters)."""
    import arviz
    import xarray

    data = xarray.Dataset({"x": (("chain", "draw", "parameter"), draws)})
    return float(arviz.ess(data, method="bulk")["x"].min())
