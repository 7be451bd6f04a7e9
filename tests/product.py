"""Drives the product from outside, as its user does."""

import os
import re
import signal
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


class Server:
    """`ethostate start` on a free port, with a session that holds an API token."""

    def __init__(self, folder, command=MANAGE, environment=None):
        self.folder, self._command = folder, command
        self._options = {"cwd": folder, "env": os.environ | (environment or {})}
        self._options["env"].pop("ETHOSTATE_SECRET_KEY", None)

    def __enter__(self):
        self._log = self.folder / "server.log"
        with self._log.open("w") as log:
            line = [*self._command, "start", "--port", "0", "--data", "data"]
            self.process = subprocess.Popen(line, stdout=log, stderr=log, **self._options)
        wait_for(lambda: "/sign-in/" in self.log or self.process.poll() is not None)
        found = re.search(r"(http://[\d.:]+)/sign-in/\S+", self.log)
        assert found, self.log
        self.link, self.address = found[0], found[1]
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.headers["Authorization"] = f"Bearer {self.run('token').stdout.strip()}"
        return self

    def __exit__(self, *error):
        self.session.close()
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
        self.process.wait(30)

    @property
    def log(self):
        return self._log.read_text()

    def run(self, *arguments):
        return ethostate(*arguments, "--data", "data", command=self._command, **self._options)

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def api(self, method, path, **options):
        url = path if path.startswith("http") else f"{self.address}/api/v1/{path}"
        response = self.session.request(method, url, timeout=60, **options)
        assert response.ok, response.text
        return response.json()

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
