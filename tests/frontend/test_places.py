"""Every byte of what leaves without coordinates is searched for places that were planted."""

import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest
from django.core.files.base import ContentFile

from behaviour.datasets.actions import create_dataset
from behaviour.datasets.tasks import run_reading
from behaviour.fits.actions import submit_fit
from behaviour.fits.tasks import run_fit
from tests.product import ethostate
from tests.service import api_for
from tracks import ReadOptions

ANIMALS = """animal,sex,nest_location,deploy-on-latitude,locality,grid
a,f,53.41777 N 6.58056 E,53.41777,Zwarteduinen,u1kw3hn
b,m,53.41777 N 6.58056 E,53.42777,Zwarteduinen,u1kw3hn
c,f,53.43777 N 6.59056 E,53.43777,Kobbeduinen,u1kw9p2
d,m,53.43777 N 6.59056 E,53.44777,Kobbeduinen,u1kw9p2
"""
PLANTED = re.compile(rb"53\.4[1-4]777|6\.5[89]056|duinen|u1kw")


def walks():
    rng, parts = np.random.default_rng(1), []
    for animal in "abcd":
        fast = (np.cumsum(rng.random(200) < 0.1) % 2).astype(bool)
        steps = rng.normal(0, 1, (200, 2)) * np.where(fast, 2e-3, 1e-4)[:, None]
        longitude, latitude = (steps.cumsum(axis=0) + np.array([6.58056, 53.41777])).T
        times = pd.date_range("2024-05-01", periods=200, freq="10min")
        places = pd.DataFrame({"lon": longitude, "lat": latitude}).round(6)
        parts.append(places.assign(animal=animal, time=times))
    return pd.concat(parts).to_csv(index=False)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def leaks(files):
    return {name: found[:3] for name, data in files.items() if (found := PLANTED.findall(data))}


def numbers_in(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(each)
    elif isinstance(value, float):
        yield value


def test_a_stored_fit_leaves_without_the_sheets_places(lab, monkeypatch):
    sheet = {"animals": ContentFile(ANIMALS.encode(), name="animals.csv")}
    file = ContentFile(walks().encode(), name="walks.csv")
    dataset, _ = create_dataset(lab.owner, lab.project, [file], ReadOptions(), extras=sheet)
    run_reading()
    spec = {"model": "movement", "states": 2, "sampling_limit_s": 1, "budget_by": ["nest_location"]}
    fit, _ = submit_fit(lab.owner, dataset.reading, spec)
    run_fit()

    def fetch(path):
        return api_for(lab.owner).get(f"/api/v1/fits/{fit.id}/{path}").getvalue()

    assert {"results/budget.csv", "results/timeline.csv"} <= {*leaks(members(fetch("study.zip")))}
    files = members(fetch("study.zip?no_coordinates"))
    assert leaks(files | {"report": fetch("report.html?no_coordinates")}) == {}
    assert b"sex,f,state_1" in files["results/budget.csv"]

    streamed = fetch("tables/fixes.csv")
    monkeypatch.setattr("behaviour.api.downloads._LARGE_CELLS", 1)
    assert fetch("tables/fixes.csv") == streamed
    assert fit.exports.filter(name="fixes.csv", status="done").exists()


@pytest.mark.slow
def test_a_latitude_that_drives_switching_stays_behind_and_the_rest_reruns(tmp_path):
    (tmp_path / "walks.csv").write_text(walks())
    (tmp_path / "animals.csv").write_text(ANIMALS)
    fit = ethostate(
        *("fit", "movement", "walks.csv", "--animals", "animals.csv", "--states", "2"),
        *("--formula", "scale(`deploy-on-latitude`)", "--out", "out"),
        *("--no-coordinates", "--zip", "study.zip"),
        cwd=tmp_path,
    )
    assert fit.returncode == 0, fit.stderr
    files = members((tmp_path / "study.zip").read_bytes())
    files |= {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    assert leaks(files) == {}
    assert "model.json" not in files
    summary = json.loads(files["summary.json"])
    assert summary["withheld_columns"] == ["deploy-on-latitude"]
    assert not any(53.3 < number < 53.5 for number in numbers_in(summary))
    assert not any(b"deploy-on" in data for name, data in files.items() if name.endswith(".csv"))

    inputs = ("--input", "walks.csv", "--input", "animals.csv")
    again = ethostate("rerun", "study.zip", "--out", "again", *inputs, cwd=tmp_path)
    assert "tables are the same" in again.stdout, again.stderr
