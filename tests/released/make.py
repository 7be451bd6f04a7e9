"""Makes `format_1.tar.xz`: what Ethostate 0.1.0 stored, from simulated studies.

    PYTHONPATH=CHECKOUT python -P tests/released/make.py

CHECKOUT holds commit 41373ed. The archive has:

- `data/`, a data folder with a finished fit of each kind, and without its secret key;
- `backup.zip`, of that folder;
- `zips/FIT.zip`, as downloaded, less the report, which is nearly all Plotly's script;
- `saved/model.json`, and in `applied/` the states that it gave to `inputs/new_walkers.csv`;
- `served/FIT/`, each table as the API gave it, and `fit.json` with the summary and the figures.
"""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import django
import numpy as np
import pandas as pd

import analysis
from analysis.simulation import eagles

# Each one's input, its spec, and the fit that it builds on.
FITS = {
    "flight": ("eagles", {"model": "flight"}, None),
    "movement": ("walkers", {"model": "movement", "switching_by": ["wind"]}, None),
    "survival": ("hens", {"model": "survival", "treatment": ["diet"]}, None),
    "coded_survival": ("hens", {"model": "survival", "treatment": ["dose"]}, None),
    "budget": ("hens", {"model": "budget", "formula": "diet"}, None),
    "apply": ("new_walkers", {"model": "apply"}, "movement"),
    "track_survival": ("walkers", {"model": "survival", "sequences": 2}, "movement"),
}
ZIPPED = ("survival", "movement")


def hens(rng):
    """A third of the bouts are followed by uncoded time."""
    rows = []
    for hen in range(6):
        time, state, tempo = 0.0, 0, rng.lognormal(0, 0.2) * (1 + hen % 2)
        for _ in range(60):
            end = time + 1 + tempo * (60, 30, 15)[state] * rng.weibull(1.2)
            name = ("rest", "feed", "walk")[state]
            rows.append((f"hen{hen}", "AB"[hen % 2], 1 + hen // 2, name, time, end))
            time = end + (rng.uniform(2, 20) if rng.random() < 1 / 3 else 0)
            state = (state + rng.integers(1, 3)) % 3
    columns = ["animal", "diet", "dose", "behaviour", "start", "end"]
    return pd.DataFrame(rows, columns=columns).round(1)


def walkers(rng, animals, steps):
    """The wind, in whole numbers, sets them off."""
    rows = []
    for animal in range(animals):
        place, heading, moving = 0j, 0.0, False
        for step, time in enumerate(pd.date_range("2023-06-01", periods=steps, freq="min")):
            wind = 1 + (step // 10 + animal) % 3
            rows.append((f"w{animal}", time, 8 + place.real / 76e3, 47 + place.imag / 111e3, wind))
            moving ^= rng.random() < (0.15 if moving else 0.07 * wind)
            heading += rng.vonmises(0, 5 if moving else 0.5)
            place += rng.gamma(3, 40 if moving else 4) * np.exp(1j * heading)
    columns = ["animal", "timestamp", "longitude", "latitude", "wind"]
    return pd.DataFrame(rows, columns=columns).round({"longitude": 6, "latitude": 6})


def write_inputs(folder):
    rng = np.random.default_rng(1)
    tables = {
        "eagles": eagles(1, birds=3, segments=8, steps=600).table,
        "hens": hens(rng),
        "walkers": walkers(rng, 3, 160),
        "new_walkers": walkers(rng, 2, 80),
    }
    folder.mkdir()
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)


def ethostate(*arguments):
    subprocess.run([sys.executable, "-P", "-m", "behaviour", *map(str, arguments)], check=True)


def fit_all(inputs):
    from django.core.files.base import ContentFile

    from behaviour.datasets.actions import create_dataset
    from behaviour.datasets.tasks import run_reading
    from behaviour.fits.actions import rename_fit, submit_fit
    from behaviour.fits.tasks import run_fit
    from behaviour.projects.credentials import first_user
    from behaviour.projects.models import Project
    from tracks import ReadOptions

    user, fits = first_user(), {}
    project = Project.objects.visible_to(user).first() or Project.objects.found("Studies", user)
    for name, (study, spec, earlier) in FITS.items():
        file = ContentFile((inputs / f"{study}.csv").read_bytes(), name=f"{study}.csv")
        dataset, _ = create_dataset(user, project, [file], ReadOptions())
        run_reading()
        fits[name], _ = submit_fit(user, dataset.reading, spec, fits.get(earlier))
        rename_fit(user, fits[name], name)
        run_fit()
        fits[name].refresh_from_db()
        assert fits[name].status == "done", fits[name].message
        print(name, fits[name].verdict, flush=True)
    return user, fits


def download(user, fits, folder):
    from rest_framework.test import APIClient

    api = APIClient(SERVER_NAME="localhost")
    api.force_authenticate(user)
    for name, fit in fits.items():
        base, own = f"/api/v1/fits/{fit.pk}/", folder / "served" / name
        own.mkdir(parents=True)
        for table in fit.tables:
            (own / f"{table}.csv").write_bytes(api.get(f"{base}tables/{table}.csv").content)
        figures = [figure["name"] for figure in api.get(f"{base}figures/").json()]
        facts = {"id": str(fit.pk), "summary": fit.summary, "figures": figures}
        (own / "fit.json").write_text(json.dumps(facts))
        if name in ZIPPED:
            repack(api.get(f"{base}study.zip").getvalue(), folder / "zips" / f"{name}.zip")


def repack(content, target):
    """Without compression, so that the archive holds each file's copies once."""
    target.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if name != "results/report.html":
                new.writestr(name, old.read(name))


def apply_saved(fit, folder):
    (folder / "saved").mkdir()
    with fit.open("model.json") as stream:
        (folder / "saved/model.json").write_bytes(stream.read())
    ethostate("apply", folder / "saved", folder / "inputs/new_walkers.csv", "--out", folder / "out")
    (folder / "applied").mkdir()
    shutil.move(folder / "out/states.csv", folder / "applied")
    shutil.rmtree(folder / "out")


def strip(data):
    """Leaves the database and the stored files."""
    django.db.connections.close_all()
    with closing(sqlite3.connect(data / "ethostate.sqlite3")) as database:
        database.execute("VACUUM")
    for path in data.iterdir():
        if path.name not in ("ethostate.sqlite3", "files"):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main(folder):
    print("With", Path(analysis.__file__).parents[1])
    os.environ.update(
        ETHOSTATE_DATA=str(folder / "data"), DJANGO_SETTINGS_MODULE="behaviour.settings"
    )
    write_inputs(folder / "inputs")
    ethostate("upgrade")
    django.setup()
    user, fits = fit_all(folder / "inputs")
    download(user, fits, folder)
    apply_saved(fits["movement"], folder)
    ethostate("backup", backup := folder / "backup.zip")
    repack(backup.read_bytes(), backup)
    strip(folder / "data")
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz"), "w:xz", preset=9) as archive:
        for path in sorted(folder.iterdir()):
            archive.add(path, path.name, filter=anonymous)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
