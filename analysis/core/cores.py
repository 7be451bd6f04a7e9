"""How many cores one fit may use, and sharing work among them."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import psutil

Item = TypeVar("Item")
Answer = TypeVar("Answer")
# Each thread has buffers of its own.
_MOST_THREADS = 4


def count_cores() -> int:
    return int(os.environ.get("ETHOSTATE_CORES") or psutil.cpu_count() or 1)


def count_threads() -> int:
    return min(count_cores(), _MOST_THREADS)


def in_threads(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    """For work that spends its time in kernels, which let other threads run."""
    with ThreadPoolExecutor(count_threads()) as pool:
        return list(pool.map(work, items))


def side_by_side(one: Callable[[], Item], other: Callable[[], Answer]) -> tuple[Item, Answer]:
    """For two jobs that only read what they share. With one core, they take turns."""
    if count_cores() == 1:
        return one(), other()
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(other)
        return one(), later.result()
