import contextlib
import hashlib
import sqlite3
import zipfile

import pytest

from tests.product import Laptop, ethostate, wait_for
from tests.system.lab import Lab

pytestmark = pytest.mark.servers


def checksums(server):
    paths = (path for path in server.data.glob("files/**/*") if path.is_file())
    paths = (path for path in paths if not path.is_relative_to(server.data / "files/exports"))
    return {
        path.relative_to(server.data): hashlib.sha256(path.read_bytes()).digest() for path in paths
    }


@pytest.mark.thorough_on_a_laptop
def test_a_backup_taken_during_a_fit_restores_into_the_other_kind_of_installation(
    server, tiny, tmp_path
):
    done = server.await_status(server.submit(tiny), "done")
    table = server.session.get(done["url"] + "tables/parameters.csv").content
    server.end_the_waiting_child()
    unfinished = server.submit(tiny, seed=2)
    [child] = wait_for(server.fitting)
    child.suspend()
    assert server.run("backup", backup := tmp_path / "backup.zip").returncode == 0
    before = checksums(server)
    child.resume()
    assert "are whole" in server.run("verify", backup).stdout
    assert "holds data already" in server.run("restore", backup).stderr

    with (Laptop if isinstance(server, Lab) else Lab)(
        tmp_path, environment={"ETHOSTATE_LEASE_S": "5"}
    ) as other:
        assert other.run("restore", backup).stderr == ""
        other.session.headers["Authorization"] = f"Bearer {server.token}"
        assert checksums(other).items() >= before.items()
        again = other.api("GET", f"fits/{done['id']}/")
        assert (again["created"], again["summary"]) == (done["created"], done["summary"])
        assert other.session.get(again["url"] + "tables/parameters.csv").content == table
        resumed = other.await_status(other.api("GET", f"fits/{unfinished['id']}/"), "done")
        assert resumed["verdict"] == "converged"
        assert other.api("POST", "projects/", json={"name": "New"})
        assert "are whole" in other.run("verify").stdout

        upload = next(other.data.glob(f"files/uploads/{tiny['id']}/*"))
        upload.write_text("rot")
        for command in (["verify"], ["backup", tmp_path / "rest.zip"]):
            assert "the upload 'tiny.csv' has changed" in other.run(*command).stderr
        assert (tmp_path / "rest.zip").exists()


def test_a_damaged_backup_is_refused_before_anything_is_restored(tmp_path):
    for arguments in (["upgrade"], ["token"], ["backup", tmp_path / "whole.zip"]):
        assert ethostate(*arguments, "--data", tmp_path / "old").returncode == 0
    with (
        zipfile.ZipFile(tmp_path / "whole.zip") as whole,
        zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad,
    ):
        for name in whole.namelist():
            bad.writestr(name, whole.read(name).replace(b"researcher", b"intruder"))
    run = ethostate("restore", tmp_path / "bad.zip", "--data", tmp_path / "new")
    assert "does not match its checksum" in run.stderr


def test_start_copies_an_older_database_and_refuses_a_newer_one(tmp_path):
    data = tmp_path / "data"
    ethostate("migrate", "projects", "--data", data)
    with Laptop(tmp_path) as server:
        [copy] = data.glob("before-upgrade-*.sqlite3")
        assert str(copy) in server.log
    with contextlib.closing(sqlite3.connect(copy)) as database:
        apps = {app for (app,) in database.execute("SELECT app FROM django_migrations")}
        assert apps & {"projects", "fits"} == {"projects"}
    with contextlib.closing(sqlite3.connect(data / "ethostate.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (NULL, 'fits', '9999_later', '2099-01-01')"
        )
    run = ethostate("start", "--port", "0", "--data", data)
    assert (run.returncode, "newer Ethostate" in run.stderr) == (1, True)
