"""Drives the product from outside, as its user does."""

import contextlib
import os
import re
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import psutil
import requests

ROOT = Path(__file__).parents[1]
MANAGE = [sys.executable, str(ROOT / "manage.py")]


def ethostate(*arguments, command=MANAGE, **options):
    line = [*command, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=900, check=False, **options)


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(0.2)
    return value


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def descendants(process):
    return process.children(recursive=True) if is_alive(process) else []


def new_session():
    session = requests.Session()
    session.trust_env = False
    return session


class Installation:
    """A running product, with a session that holds the first user's API token."""

    def __init__(self, folder, command=MANAGE, environment=None):
        self.folder, self.data, self._command = folder, folder / "data", command
        own = {"ETHOSTATE_DATA": str(self.data), "ETHOSTATE_COMPILE_AHEAD": "no"}
        self.environment = os.environ | own | (environment or {})
        self.environment.pop("ETHOSTATE_SECRET_KEY", None)
        self._log, self._processes = folder / "server.log", []
        self.session = new_session()

    def __enter__(self):
        self._log.write_text("")
        try:
            self.start()
            self.token = self.run("token").stdout.strip()
        except BaseException:
            self.__exit__()
            raise
        self.session.headers["Authorization"] = f"Bearer {self.token}"
        return self

    def __exit__(self, *error):
        self.session.close()
        for process in reversed(self._processes):
            with contextlib.suppress(psutil.NoSuchProcess):
                for each in descendants(process):
                    each.resume()
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait(30)

    @property
    def log(self):
        return self._log.read_text()

    def spawn(self, line):
        with self._log.open("a") as log:
            process = psutil.Popen(
                line, stdout=log, stderr=log, cwd=self.folder, env=self.environment
            )
        self._processes.append(process)
        return process

    def run(self, *arguments):
        return ethostate(*arguments, command=self._command, cwd=self.folder, env=self.environment)

    def shell(self, code):
        run = self.run(
            "shell", "--no-imports", "-c", f"import sys; sys.path.append({str(ROOT)!r})\n{code}"
        )
        assert run.returncode == 0, run.stderr
        return run.stdout

    def processes(self, *words):
        """Those of this installation whose command line has all the words."""
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                if set(words) <= set(process.cmdline()) and process.environ().get(
                    "ETHOSTATE_DATA"
                ) == str(self.data):
                    found.append(process)
        return found

    def fitting(self):
        """The children that have a fit to work on."""
        found = []
        for process in self.processes("behaviour.fits.child"):
            with contextlib.suppress(psutil.Error):
                found += [process] if Path(process.cwd()).parent.name == "scratch" else []
        return found

    def end_the_waiting_child(self):
        """One that stood ready would finish a small fit before a test could catch it at work."""
        children = wait_for(lambda: self.processes("behaviour.fits.child"))
        for child in children:
            child.kill()
        wait_for(lambda: not any(map(is_alive, children)))

    def api(self, method, path, **options):
        url = path if path.startswith("http") else f"{self.address}/api/v1/{path}"
        response = self.session.request(method, url, timeout=60, **options)
        assert response.ok, response.text
        return response.json() if response.content else None

    def await_status(self, job, *statuses):
        def arrived():
            now = self.api("GET", job["url"])
            assert now["status"] in ("queued", "running", *statuses), (now["message"], self.log)
            return now if now["status"] in statuses else None

        return wait_for(arrived)

    def upload(self, path):
        project = self.api("GET", "projects/")["results"][0]["id"]
        files = {"file": (path.name, path.read_bytes())}
        dataset = self.api("POST", "datasets/", data={"project": project}, files=files)
        return self.await_status(dataset, "done")

    def submit(self, dataset, **spec):
        return self.api("POST", "fits/", json={"dataset": dataset["id"], "spec": spec})


class Laptop(Installation):
    """`ethostate start` on a free port."""

    def start(self):
        self.process = self.spawn([*self._command, "start", "--port", "0", "--data", "data"])
        wait_for(lambda: "/sign-in/" in self.log or self.process.poll() is not None)
        found = re.search(r"(http://[\d.:]+)/sign-in/\S+", self.log)
        assert found, self.log
        self.link, self.address = found[0], found[1]

    def revive(self):
        """It restarts its workers by itself."""

    @contextlib.contextmanager
    def holding_results(self):
        """Until this ends, no fit can be finished, and no process can be caught holding a lock."""
        with contextlib.ExitStack() as stack:
            for name in ("ethostate", "broker"):
                database = sqlite3.connect(self.data / f"{name}.sqlite3", timeout=30)
                stack.enter_context(contextlib.closing(database)).execute("BEGIN IMMEDIATE")
            yield
