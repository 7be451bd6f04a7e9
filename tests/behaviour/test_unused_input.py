import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from behaviour.datasets.actions import read_again
from behaviour.datasets.tasks import run_reading
from behaviour.fits.models import Fit
from tests.service import api_for
from tracks import ReadOptions


@pytest.mark.parametrize("encoding", ["multipart", "json"])
def test_a_spec_is_used_however_it_is_sent(lab, dataset, encoding):
    spec = {"model": "budget", "seed": 7}
    body = {"dataset": dataset.id, "spec": spec if encoding == "json" else json.dumps(spec)}
    fit = api_for(lab.owner).post("/api/v1/fits/", body, format=encoding).json()
    assert (fit["spec"]["model"], fit["spec"]["seed"]) == ("budget", 7)


@pytest.mark.parametrize(
    ("path", "more", "named"),
    [
        ("fits/", {"model": "budget"}, "model"),
        ("fits/", {"spec": "model=budget"}, "spec"),
        ("fits/", {"spec": ['{"seed": 2}', '{"seed": 3}']}, "spec"),
        ("fits/?seed=3", {}, "seed"),
        ("fits/plan/", {"specs": "{}"}, "specs"),
    ],
)
def test_a_submission_with_anything_unusable_is_refused(lab, dataset, path, more, named):
    response = api_for(lab.owner).post(f"/api/v1/{path}", {"dataset": dataset.id, **more})
    assert (response.status_code, list(response.json()["fields"])) == (400, [named])
    assert not Fit.objects.exists()


def test_no_other_request_ignores_input_either(lab, dataset):
    api, url = api_for(lab.owner), f"/api/v1/datasets/{dataset.id}/"
    upload = {"project": lab.project.id, "file": SimpleUploadedFile("a.csv", b"a")}
    responses = {
        "timezone": api.post("/api/v1/datasets/", upload | {"timezone": "Europe/Oslo"}),
        "options": api.post(url + "files/", {"options": "{}"}),
        "name": api.post(url + "save/", {"name": "x"}, format="json"),
        "as JSON": api.post(url + "read/", {"timezone": "Europe/Oslo"}),
        "verdikt": api.get("/api/v1/fits/?verdikt=converged"),
        "format": api.get("/api/v1/fits/?format=csv"),
        "body": api.post(url + "save/", [1], format="json"),
        "limit": api.get("/api/v1/fits/?limit=ten"),
        "anmal": api.get(url + "figures/budget.json?anmal=a"),
        "breed": api.get(url + "figures/timeline.json?group=breed=a"),
        "title": api.patch(f"/api/v1/projects/{lab.project.id}/", {"title": "x"}),
    }
    for named, response in responses.items():
        assert response.status_code == 400, named
        assert named in response.json()["detail"]


def test_a_script_never_fits_someones_unsaved_trial(lab, dataset):
    read_again(lab.owner, dataset, ReadOptions(min_bout=["60s"]), draft=True)
    run_reading()
    api = api_for(lab.owner)
    assert "unsaved changes" in api.post("/api/v1/fits/", {"dataset": dataset.id}).json()["detail"]
    api.post(f"/api/v1/datasets/{dataset.id}/save/")
    assert api.post("/api/v1/fits/", {"dataset": dataset.id}).status_code == 201
