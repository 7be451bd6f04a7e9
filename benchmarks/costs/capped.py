"""Running a command that is stopped as soon as it passes its cap."""

import contextlib
import subprocess
import tempfile
import time
from typing import NamedTuple

import psutil

_LOOK_EVERY_S = 0.02


class Cost(NamedTuple):
    seconds: float
    peak_mb: float
    returncode: int
    output: str

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.peak_mb:,.0f} MB"


def resident_mb(process):
    """With its descendants."""
    total = 0
    with contextlib.suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            total += each.memory_info().rss
    return total / 1e6


def run_capped(command, *, seconds, memory_mb, **options):
    """A command that refuses its input has a cost too. One that passes a cap ends the benchmark."""
    with tempfile.TemporaryFile() as log:
        began, peak_mb = time.perf_counter(), 0
        child = psutil.Popen(
            list(map(str, command)), stdout=log, stderr=subprocess.STDOUT, **options
        )
        while child.poll() is None:
            peak_mb = max(peak_mb, resident_mb(child))
            if peak_mb > memory_mb or time.perf_counter() - began > seconds:
                for each in [*child.children(recursive=True), child]:
                    each.kill()
                raise SystemExit(f"{command} passed its cap of {seconds} s or {memory_mb} MB")
            time.sleep(_LOOK_EVERY_S)
        elapsed = time.perf_counter() - began
        log.seek(0)
        return Cost(elapsed, peak_mb, child.returncode, log.read().decode(errors="replace"))
