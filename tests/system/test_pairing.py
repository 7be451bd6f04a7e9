"""A database works only with its own data folder."""

import shutil

import pytest

from tests.product import Laptop, ethostate
from tests.system.lab import Lab

APART = "do not belong together"


@pytest.mark.servers
def test_a_server_refuses_to_restore_its_files_elsewhere(tmp_path, tiny_file):
    (tmp_path / "laptop").mkdir()
    with Laptop(tmp_path / "laptop") as laptop:
        dataset = laptop.upload(tiny_file)
        laptop.run("backup", backup := tmp_path / "lab.zip")
    with Lab(tmp_path) as lab:
        for command in (
            ["restore", backup],
            ["backup", "other.zip"],
            ["worker", "fits"],
            ["alive", "fits"],
            *([name] for name in ("upgrade", "verify", "link", "token")),
        ):
            run = lab.run(*command, "--data", "restored")
            assert (run.returncode, APART in run.stderr) == (1, True), command
            assert f"last at {lab.data}" in run.stderr
        assert lab.api("GET", "datasets/")["count"] == 0

        # Nor is the server's folder taken for a laptop's, when DATABASE_URL is forgotten.
        assert "another database" in ethostate("restore", backup, "--data", lab.data).stderr

        assert f"the folder {lab.data}" in lab.run("restore", backup).stdout
        lab.session.headers["Authorization"] = f"Bearer {laptop.token}"
        [file] = lab.api("GET", f"datasets/{dataset['id']}/")["files"]
        assert lab.session.get(file["url"]).content == tiny_file.read_bytes()


def test_the_web_server_serves_nothing_while_its_folder_is_away(tmp_path):
    with Laptop(tmp_path) as server:
        (mark := server.data / "installation_id").rename(tmp_path / "away")
        for path in ("/alive", "/sign-in/", "/api/v1/projects/"):
            answer = server.session.get(server.address + path)
            assert (answer.status_code, APART in answer.text) == (503, True)
        assert set(answer.json()) == {"detail", "fields"}
        assert str(server.data) not in answer.text
        assert "may be unmounted" in server.log
        (tmp_path / "away").rename(mark)
        assert server.api("GET", "projects/")["count"] == 1


def test_a_folder_may_move_whole_but_not_swap_its_database(tmp_path):
    for name in ("one", "two"):
        ethostate("upgrade", "--data", tmp_path / name)
    moved = (tmp_path / "one").rename(tmp_path / "moved")
    assert ethostate("token", "--data", moved).returncode == 0
    shutil.copy(moved / "ethostate.sqlite3", tmp_path / "two")
    assert APART in ethostate("start", "--port", "0", "--data", tmp_path / "two").stderr
