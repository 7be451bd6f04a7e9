import os
import shutil
import socket
import subprocess
import uuid

import psycopg
import pytest

from tests.product import wait_for


@pytest.fixture
def database_url():
    """A database of its own, on the PostgreSQL server that TEST_POSTGRES_URL names."""
    server = os.environ.get("TEST_POSTGRES_URL", "postgres://postgres@127.0.0.1:5432")
    name = f"ethostate_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        yield f"{server}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def redis_url(tmp_path):
    """A Redis server of its own, so that no other worker can take its messages."""
    assert shutil.which("redis-server"), "Install Redis."
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    log = tmp_path / "redis.log"
    line = [
        "redis-server",
        "--bind",
        "127.0.0.1",
        "--port",
        str(port),
        "--save",
        "",
        "--logfile",
        log,
    ]
    with subprocess.Popen(line, cwd=tmp_path) as process:
        wait_for(lambda: log.exists() and "Ready to accept" in log.read_text(), seconds=20)
        yield f"redis://127.0.0.1:{port}/0"
        process.terminate()
