"""Version 0.1.0's database meets its own folder, another, and accounts that it had suspended."""

import contextlib
import hashlib
import json
import shutil
import sqlite3
import zipfile
from uuid import UUID

import pytest

from tests.product import Laptop, ethostate, new_session
from tests.system.lab import Lab

TOKEN, KEY = "an old token", "an-old-key"


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


@pytest.fixture
def data(released, tmp_path):
    return shutil.copytree(released / "data", tmp_path / "data")


def query(data, statement, *values):
    with contextlib.closing(sqlite3.connect(data / "ethostate.sqlite3")) as database, database:
        return database.execute(statement, values).fetchall()


def test_a_folder_is_adopted_only_if_it_holds_the_files(data):
    assert "Run ethostate upgrade" in ethostate("token", "--data", data).stderr
    migrations = query(data, "SELECT * FROM django_migrations")
    (data / "files").rename(data / "elsewhere")
    for command in (["upgrade"], ["start", "--port", "0"]):
        run = ethostate(*command, "--data", data)
        assert (run.returncode, "holds only 0 of the" in run.stderr) == (1, True)
    assert query(data, "SELECT * FROM django_migrations") == migrations

    (data / "elsewhere").rename(data / "files")
    next(data.glob("files/uploads/*/*")).unlink()
    assert ethostate("upgrade", "--data", data).returncode == 0
    assert ethostate("token", "--data", data).returncode == 0


def test_a_database_whose_files_are_lost_can_still_be_opened(data):
    shutil.rmtree(data / "files")
    assert ethostate("upgrade", "--adopt", "--data", data).returncode == 0
    assert "the upload 'hens.csv' is missing" in ethostate("verify", "--data", data).stderr


def suspend_in_database(released, data):
    shutil.copytree(released / "data", data)
    [(project,)] = query(data, "SELECT id FROM projects_project")
    query(data, "UPDATE projects_user SET is_active = 0")
    tokens = "projects_apitoken (id, user_id, name, digest, created)"
    query(data, f"INSERT INTO {tokens} VALUES (?, 1, 'R', ?, '2026-01-01')", project, digest(TOKEN))
    invitations = "projects_invitation (id, project_id, role, digest, created_by_id, expires)"
    statement = f"INSERT INTO {invitations} VALUES (?, ?, 'owner', ?, 1, '2999-01-01')"
    query(data, statement, project, project, digest(KEY))
    assert ethostate("upgrade", "--data", data).returncode == 0


def suspend_in_backup(released, data):
    with (
        zipfile.ZipFile(released / "backup.zip") as old,
        zipfile.ZipFile(path := data.with_name("backup.zip"), "w") as new,
    ):
        user, project = (
            json.loads(old.read(f"rows/projects.{it}.jsonl")) for it in ("user", "project")
        )
        token = {"user_id": 1, "name": "R", "digest": digest(TOKEN), "created": project["created"]}
        invitation = {"project_id": project["id"], "role": "owner", "digest": digest(KEY)}
        invitation |= {"created_by_id": 1, "expires": "2999-01-01 00:00:00+00:00"}
        rows = {"user": user | {"is_active": False}, "apitoken": token, "invitation": invitation}
        changed = {f"rows/projects.{name}.jsonl": json.dumps(row) for name, row in rows.items()}
        manifest = json.loads(old.read("manifest.json"))
        manifest["checksums"] |= {name: digest(text) for name, text in changed.items()}
        changed["manifest.json"] = json.dumps(manifest)
        for name in old.namelist():
            new.writestr(name, changed.get(name) or old.read(name))
    assert ethostate("restore", path, "--data", data).stderr == ""


@pytest.mark.parametrize("suspend", [suspend_in_database, suspend_in_backup])
def test_what_was_suspended_has_ended(released, tmp_path, suspend):
    suspend(released, data := tmp_path / "data")
    # Behind Ethostate's back, so that only the upgrade can have ended anything.
    query(data, "UPDATE projects_user SET is_active = 1")
    assert query(data, "SELECT * FROM projects_apitoken WHERE digest = ?", digest(TOKEN)) == []
    assert query(data, "SELECT * FROM projects_invitation") == []
    assert query(data, "SELECT times_ended FROM projects_user") == [(1,)]


@pytest.mark.slow
def test_the_rest_is_backed_up_and_what_was_damaged_is_explained(released, data, tmp_path):
    ethostate("upgrade", "--data", data)
    fit = json.loads((released / "served/survival/fit.json").read_text())
    statement = """SELECT reading_id, dataset_id FROM fits_fit AS fit
        JOIN datasets_reading AS reading ON reading.id = reading_id WHERE fit.id = ?"""
    [ids] = query(data, statement, UUID(fit["id"]).hex)
    reading_id, dataset_id = map(UUID, ids)
    upload = next(data.glob(f"files/uploads/{dataset_id}/*"))
    upload.write_text("rot")
    lost = [*data.glob(f"files/fits/{fit['id']}/*/*")]
    lost += data.glob(f"files/readings/{reading_id}/*/*")
    for path in lost:
        path.unlink()

    backup, restored = tmp_path / "lab.zip", ("--data", tmp_path / "new/data")
    runs = [
        ethostate("verify", "--data", data),
        ethostate("backup", backup, "--data", data),
        ethostate("verify", backup, *restored),
        ethostate("restore", backup, *restored),
    ]
    assert [run.returncode for run in runs] == [1, 0, 1, 0]
    for run in runs:
        place = "Project 'My project', dataset 'hens.csv'"
        assert f"{place}: the upload 'hens.csv' has changed" in run.stderr
        assert run.stderr.count(place) == len(lost) + 1
        assert "its posterior.nc is missing" in run.stderr

    with Laptop(tmp_path / "new") as server, new_session() as browser:
        browser.get(server.link)
        api, dataset = f"/api/v1/fits/{fit['id']}/", f"/datasets/{dataset_id}/"
        gone = [api + "posterior.nc", api + "tables/timeline.csv", api + "tables/timeline/"]
        gone += [f"/api/v1{dataset}files/{upload.name}/", f"/api/v1{dataset}dropped.csv"]
        gone += [dataset + "explore/", dataset + "sketch.json"]
        for path in gone:
            answer = browser.get(server.address + path)
            assert (answer.status_code, "is missing from" in answer.text) == (410, True), path
        for path in (dataset, f"/fits/{fit['id']}/", api + "figures/"):
            assert browser.get(server.address + path).status_code in (200, 410), path
        for name in ("report.html", "study.zip"):
            answer = browser.get(server.address + api + name)
            assert "A stored file is missing" in answer.json()["detail"]
        assert browser.get(server.address + api + "tables/budget.csv").ok
        other = json.loads((released / "served/flight/fit.json").read_text())
        assert browser.get(f"{server.address}/api/v1/fits/{other['id']}/posterior.nc").ok
        server.api("DELETE", f"datasets/{dataset_id}/")
        assert "are whole" in server.run("verify").stdout


@pytest.mark.servers
def test_an_old_backup_restores_into_a_running_server(released, tmp_path):
    with Lab(tmp_path) as lab:
        assert lab.run("restore", released / "backup.zip").stderr == ""
        assert "are whole" in lab.run("verify").stdout
        assert lab.healthy("web")


def test_a_file_that_has_rotted_in_a_backup_is_named(released, tmp_path):
    with (
        zipfile.ZipFile(released / "backup.zip") as whole,
        zipfile.ZipFile(path := tmp_path / "rotten.zip", "w") as rotten,
    ):
        for name in whole.namelist():
            rotten.writestr(name, b"rot" if "uploads/" in name else whole.read(name))
    for command in ("verify", "restore"):
        run = ethostate(command, path, "--data", tmp_path / "data")
        assert (run.returncode, "dataset 'hens.csv': the upload" in run.stderr) == (1, True)
