"""docker-compose.yml's own commands and settings, run as plain processes on loopback."""

import contextlib
import functools
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg

from tests.product import ROOT, Installation, is_alive, wait_for

_LASTING = ("redis", "web", "readings", "fits")


@functools.cache
def compose_config(dotenv=None, **shell):
    """From a copy, since a developer's own .env or shell may name a real database."""
    program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    environment = {name: os.environ[name] for name in ("HOME", "PATH")} | shell
    with tempfile.TemporaryDirectory() as folder:
        for path in ROOT.glob("docker-*"):
            shutil.copy(path, folder)
        if dotenv is not None:
            Path(folder, ".env").write_text(dotenv)
        line = [*program, "config", "--format", "json"]
        return subprocess.check_output(line, cwd=folder, env=environment, text=True)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Lab(Installation):
    def start(self):
        self._ports = {port: str(free_port()) for port in ("8000", "5432", "6379")}
        (self.folder / "secrets").mkdir(exist_ok=True)
        self._services, self._running = json.loads(compose_config())["services"], {}
        self._programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        self.environment["PATH"] = (
            f"{Path(sys.executable).parent}:{os.environ['PATH']}:{self._programs}"
        )
        self.environment["PYTHONPATH"] = str(ROOT)
        assert self.spawn(self._line("secrets")).wait() == 0, self.log
        settings = self._services["web"]["environment"]
        self.environment |= {name: self._here(value) for name, value in settings.items()}
        self.address = self.environment["ETHOSTATE_URL"]
        self._create_postgres()
        assert self.spawn(self._line("upgrade")).wait() == 0, self.log
        self.revive()
        wait_for(lambda: self.healthy("web"), 60)

    def __exit__(self, *error):
        for process in self.processes("behaviour.wsgi"):
            process.kill()
        super().__exit__()
        self.postgres("stop")
        shutil.rmtree(self._cluster)

    def _here(self, text):
        """Containers' names, ports and folders become this machine's."""
        text = re.sub(r"(postgres|redis|0\.0\.0\.0)(?=:\d)", "127.0.0.1", text)
        text = re.sub(r"\b(8000|5432|6379)\b", lambda port: self._ports[port[0]], text)
        return re.sub(r"^/(?=data|secrets)", f"{self.folder}/", text)

    def _line(self, name):
        own = ["--bind", "127.0.0.1"] * (name == "redis")
        return [self._here(word) for word in self._services[name]["command"]] + own

    def healthy(self, name):
        line = map(self._here, self._services[name]["healthcheck"]["test"][1:])
        direct = self.environment | {"no_proxy": "127.0.0.1"}
        return (
            subprocess.run(list(line), env=direct, capture_output=True, check=False).returncode == 0
        )

    def revive(self):
        """What Docker's restart policy would do."""
        for name in _LASTING:
            if name not in self._running or not is_alive(self._running[name]):
                self._running[name] = self.spawn(self._line(name))
        wait_for(lambda: self.healthy("redis"), 20)

    def stop(self, name):
        self._running[name].kill()
        self._running[name].wait()

    def _as_postgres(self, program, *arguments, **options):
        user = "postgres" if os.getuid() == 0 else None
        line = [self._programs / program, "-D", self._cluster / "data", *arguments]
        subprocess.run(
            line, user=user, cwd=self._cluster, check=True, stdout=subprocess.DEVNULL, **options
        )

    def _create_postgres(self):
        """As its image does, from the service's settings."""
        settings = self._services["postgres"]["environment"]
        self._cluster = Path(tempfile.mkdtemp())
        self._password = Path(self._here(settings["POSTGRES_PASSWORD_FILE"])).read_text()
        (self._cluster / "password").write_text(self._password)
        if os.getuid() == 0:
            shutil.chown(self._cluster, "postgres")
        name = settings["POSTGRES_USER"]
        self._as_postgres(
            "initdb", "-NU", name, "-A", "scram-sha-256", "-E", "UTF8", "--pwfile", "password"
        )
        self.postgres("start")
        with self._connect(dbname="postgres", autocommit=True) as database:
            database.execute(f"CREATE DATABASE {name}")

    def postgres(self, verb):
        options = f"-p {self._ports['5432']} -h 127.0.0.1 -k {self._cluster}"
        self._as_postgres("pg_ctl", verb, "-m", "immediate", "-l", "log", "-o", options)

    def _connect(self, **options):
        return psycopg.connect(self.environment["DATABASE_URL"], password=self._password, **options)

    @contextlib.contextmanager
    def holding_results(self):
        """Until this ends, no fit can be finished."""
        with self._connect() as database:
            database.execute("LOCK TABLE fits_resultrow IN EXCLUSIVE MODE")
            yield
