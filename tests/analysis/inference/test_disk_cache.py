"""Separate processes on one cache folder, as workers and installations are."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.product import ROOT, wait_for

STUDY = {
    "shapes.py": """
from typing import NamedTuple

SCALE = 10

class Pair(NamedTuple):
    first: float
    second: float
""",
    "callee.py": """
from analysis.inference.kernels import kernel
from study.shapes import SCALE

@kernel
def scaled(x):
    return x * SCALE
""",
    "caller.py": """
from analysis.inference.kernels import kernel
from study import callee

@kernel
def answer(pair):
    return callee.scaled(pair.first)
""",
}


class Workers:
    def __init__(self, folder):
        self.folder, self.cache, self.started = folder, folder / "cache", []
        (folder / "study").mkdir()
        for name, source in STUDY.items():
            (folder / "study" / name).write_text(source)

    def edit(self, name, old, new):
        path = self.folder / "study" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def installation_with(self, library):
        """A folder that makes a library's version look different."""
        record = self.folder / library / f"{library}-0.1.dist-info"
        record.mkdir(parents=True)
        (record / "METADATA").write_text(f"Name: {library}\nVersion: 0.1\n")
        return record.parent

    def start(self, *arguments, installation=ROOT):
        environment = os.environ | {
            "ETHOSTATE_CACHE": str(self.cache),
            "PYTENSOR_FLAGS": "",
            "PYTHONPATH": os.pathsep.join(map(str, [installation, ROOT, self.folder])),
        }
        # Python's own cache would miss an edit of equal length within a second.
        shutil.rmtree(self.folder / "study" / "__pycache__", ignore_errors=True)
        line = [sys.executable, Path(__file__).with_name("worker.py"), *map(str, arguments)]
        self.started.append(subprocess.Popen(line, env=environment, stdout=subprocess.PIPE))
        return self.started[-1]

    def start_until(self, stop, *arguments):
        worker = self.start(*arguments)
        wait_for(lambda: stop.with_suffix(".reached").exists() or worker.poll() is not None, 120)
        return worker

    def run(self, *arguments, **options):
        return outcome(self.start(*arguments, **options))


def outcome(worker):
    printed, _ = worker.communicate(timeout=120)
    assert worker.returncode == 0
    return json.loads(printed)


@pytest.fixture
def workers(tmp_path):
    workers = Workers(tmp_path)
    yield workers
    for worker in workers.started:
        worker.kill()
        worker.communicate()


@pytest.mark.parametrize(
    ("one", "another", "answers"),
    [
        (["product", 2, 3], ["product", 2, 3, 4], (6, 24)),
        (["kernel", 2.5], ["kernel", 2], (25, 20)),
    ],
    ids=["graph", "kernel"],
)
def test_workers_may_compile_one_function_at_once(workers, tmp_path, one, another, answers):
    """The first is about to write when the second starts to, and the second finishes last."""
    first_stop, second_stop, no_stop = tmp_path / "first", tmp_path / "second", tmp_path / "none"
    no_stop.touch()
    first = workers.start_until(first_stop, *one, "--stops", first_stop)
    second = workers.start_until(second_stop, *another, "--stops", no_stop, second_stop)
    first_stop.touch()
    assert outcome(first) == {"answer": answers[0], "compiled": True}
    second_stop.touch()
    assert outcome(second) == {"answer": answers[1], "compiled": True}
    # A whole graph is cached too, and would hide what is wrong with its parts.
    for path in workers.cache.rglob("*fgraph*"):
        path.unlink()
    assert workers.run(*one) == {"answer": answers[0], "compiled": False}


def test_another_pytensors_code_is_neither_used_nor_lost(workers):
    older = workers.installation_with("pytensor")
    assert workers.run("product", 2, 3, "--as-sum", installation=older)["answer"] == 5
    assert workers.run("product", 2, 3)["answer"] == 6
    again = workers.run("product", 2, 3, "--as-sum", installation=older)
    assert again == {"answer": 5, "compiled": False}


def test_a_worker_killed_after_an_upgrade_of_numba_leaves_a_sound_cache(workers):
    workers.run("kernel", 2, "--numba", "0.1", installation=workers.installation_with("numba"))
    assert workers.start("kernel", 2.5, "--die").wait(120) == 9
    assert workers.run("kernel", 2.5)["answer"] == 25


def test_an_unrelated_edit_leaves_a_kernel_compiled(workers):
    assert workers.run("kernel", 2) == {"answer": 20, "compiled": True}
    workers.edit("caller.py", "@kernel", "UNRELATED = 1\n\n@kernel")
    assert workers.run("kernel", 2) == {"answer": 20, "compiled": False}


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("callee.py", "x * SCALE", "x + SCALE", 12),
        ("shapes.py", "SCALE = 10", "SCALE = 11", 22),
        ("shapes.py", "first: float\n    second", "second: float\n    first", 20),
    ],
    ids=["callee", "constant", "fields"],
)
def test_a_kernel_follows_a_change_in_another_file(workers, name, old, new, expected):
    assert workers.run("kernel", 2)["answer"] == 20
    workers.edit(name, old, new)
    assert workers.run("kernel", 2) == {"answer": expected, "compiled": True}


def test_damaged_code_is_compiled_again(workers):
    workers.run("kernel", 2)
    for path in workers.cache.rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:-100])
    assert workers.run("kernel", 2) == {"answer": 20, "compiled": True}


def test_the_cache_may_be_deleted_while_a_worker_compiles(workers, tmp_path):
    stop = tmp_path / "stop"
    worker = workers.start_until(stop, "kernel", 2, "--stops", stop)
    shutil.rmtree(workers.cache)
    stop.touch()
    assert outcome(worker)["answer"] == 20


def test_compiling_clears_out_old_code_and_nothing_else(workers):
    def plant(name, days_unused, size=1):
        path = workers.cache / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.truncate(size)
        os.utime(path, (time.time() - days_unused * 86400,) * 2)
        return path

    kept = [
        plant("compiled/recent.nbc", 1),
        plant("kernels/notes/mine/notes.txt", 400),
        plant("terrain/tile.tif", 400),
    ]
    old = ["compiled/old.nbc", "kernels/0123/engine/old.nbi", "pytensor/numba/old.nbc"]
    gone = [plant(name, 100) for name in old]
    workers.run("kernel", 2)
    assert [path for path in kept + gone if path.exists()] == kept

    # What was just used stays, however long ago it was compiled.
    [used] = workers.cache.rglob("answer*")
    os.utime(used, (0, 0))
    assert not workers.run("kernel", 2)["compiled"]
    kept += [used, plant("compiled/large.nbc", 2, size=6 * 10**8)]
    past_the_limit = plant("compiled/large_and_older.nbc", 3, size=6 * 10**8)
    workers.run("kernel", 2.5)
    assert [path for path in [*kept, past_the_limit] if path.exists()] == kept
