"""Installed copies, run from a folder whose own modules have our packages' names."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from analysis.registry import ANALYSES
from tests.product import ROOT, Laptop, ethostate

pytestmark = pytest.mark.packaging


def build_wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--wheel", "-o", folder, ROOT], check=True)
    [wheel] = folder.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if "dist-info" not in top} == {
        "analysis",
        "behaviour",
        "frontend",
        "tracks",
    }
    return wheel


def install(source, folder):
    """The dependencies are borrowed from this environment, but not its copy of Ethostate."""
    venv.create(folder, with_pip=True)
    [packages] = folder.glob("lib/*/site-packages")
    subprocess.run([folder / "bin/pip", "install", "-q", "--no-deps", source], check=True)
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return [str(folder / "bin/ethostate")]


def installed(route, folder):
    """Its command, a folder to work in, and its environment."""
    source = build_wheel(folder) if route == "wheel" else f"git+{ROOT.as_uri()}"
    command = install(source, folder / "venv")
    (study := folder / "study").mkdir()
    for name in ("analysis", "tracks", "behaviour", "frontend"):
        (study / f"{name}.py").write_text("raise SystemExit('The wrong module was imported.')")
    # With only the environment's own programs at hand, no C compiler can be used. joblib counts
    # the cores with `cat`.
    (folder / "venv/bin/cat").symlink_to(shutil.which("cat"))
    return command, study, {"PATH": str(Path(command[0]).parent)}


def test_an_installed_wheel_serves_and_fits(tmp_path, example_files):
    command, study, bare = installed("wheel", tmp_path)
    arguments = ["fit", "survival", example_files / "hens.csv", "--out", "out"]
    run = ethostate(*arguments, command=command, cwd=study, env=os.environ | bare)
    assert (run.returncode, run.stderr) == (0, "")
    assert json.loads((study / "out" / "summary.json").read_text())["verdict"] == "converged"

    with Laptop(study, command, bare) as server:
        fit = server.await_status(server.submit(server.upload(example_files / "hens.csv")), "done")
        server.session.get(server.link)
        assert (
            "Verdict: converged" in server.session.get(f"{server.address}/fits/{fit['id']}/").text
        )
        for path in ("frontend/style.css", "plotly/plotly.min.js", "django_htmx/htmx-2.min.js"):
            assert server.session.get(f"{server.address}/static/{path}").status_code == 200
        for path in ("", "gps-tutorial.md", "pictures/flight.png"):
            assert server.session.get(f"{server.address}/manual/{path}").status_code == 200


@pytest.mark.thorough
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_runs_every_analysis(tmp_path, example_files, route):
    command, study, bare = installed(route, tmp_path)
    runs = {
        "flight": ["fit", "flight", example_files / "eagles.csv"],
        "movement": ["fit", "movement", example_files / "gannets.csv", "--home", "auto"],
        "path": ["fit", "path", example_files / "seals.csv"],
        "classifier": ["fit", "classifier", example_files / "labelled_gannets.csv"],
        **{
            model: ["fit", model, example_files / "hens.csv", "--treatment", "diet"]
            for model in ("survival", "budget", "compare")
        },
        "apply": ["apply", "classifier", example_files / "gannets.csv"],
    }
    assert set(runs) == set(ANALYSES)
    for name, words in runs.items():
        run = ethostate(*words, "--out", name, command=command, cwd=study, env=os.environ | bare)
        assert (run.returncode, run.stderr) == (0, ""), name
        summary = json.loads((study / name / "summary.json").read_text())
        assert summary.get("verdict", "converged") == "converged", name
        assert "What was found" in (study / name / "report.html").read_text()
