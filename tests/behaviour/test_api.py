import io
import json

import pandas as pd
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from behaviour.datasets.models import Dataset, Reading
from behaviour.datasets.tasks import run_reading
from behaviour.fits.models import Fit
from behaviour.fits.tasks import run_fit
from tests.service import api_for


def upload(api, project, content, **fields):
    body = {"project": project.id, "file": SimpleUploadedFile("data.csv", content), **fields}
    return api.post("/api/v1/datasets/", body)


def submit(api, dataset, **spec):
    return api.post("/api/v1/fits/", {"dataset": dataset.id, "spec": spec}, format="json")


def test_a_fit_is_submitted_polled_and_fetched(lab, dataset):
    api = api_for(lab.owner)
    fit = submit(api, dataset, formula="0 + transition").json()
    assert (fit["status"], fit["verdict"], fit["tables"]) == ("queued", None, {})
    assert api.get(fit["url"] + "tables/budget/").status_code == 404

    run_fit(fit["id"])
    fit = api.get(fit["url"]).json()
    assert (fit["status"], fit["verdict"]) == ("done", "converged")
    page = api.get(fit["tables"]["transitions"], {"limit": 4, "offset": 9}).json()
    csv = pd.read_csv(io.BytesIO(api.get(fit["url"] + "tables/transitions.csv").content))
    assert page["count"] == len(csv) == 11
    pd.testing.assert_frame_equal(pd.DataFrame(page["results"], index=[9, 10]), csv[9:])
    assert b"".join(api.get(fit["url"] + "posterior.nc")).startswith(b"\x89HDF")


def test_a_reading_is_corrected_without_uploading_again(lab, published):
    api = api_for(lab.owner)
    url = upload(api, lab.project, b"when,lon,lat\n2024-05-01 10:00,8,47\n").json()["url"]
    run_reading(published[-1])
    dataset = api.get(url).json()
    assert (dataset["status"], dataset["preview"]["columns"]) == ("failed", ["when", "lon", "lat"])
    assert "could not be read" in submit(api, Dataset.objects.get()).json()["detail"]

    assert api.post(url + "read/", {"columns": {"time": "when"}}, format="json").status_code == 202
    run_reading(published[-1])
    assert api.get(url).json()["summary"]["first"] == "2024-05-01T10:00:00+00:00"


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [(b"", {}, "is empty"), (b"a", {"timezone": "Mars"}, "not a time zone"), (b"a", [], "valid")],
)
def test_a_bad_upload_is_refused_and_stores_nothing(lab, content, options, cause):
    response = upload(api_for(lab.owner), lab.project, content, options=json.dumps(options))
    assert response.status_code == 400
    assert cause in response.json()["detail"]
    assert not Dataset.objects.exists()


def test_a_bad_spec_is_refused_at_once(lab, dataset):
    api = api_for(lab.owner)
    for spec, cause in [
        ({"formula": "transition + breed"}, "no such column"),
        ({"formula": "eval(pen)"}, "'eval' is not allowed"),
        ({"model": "flight"}, "needs GPS tracks"),
        ({"sede": 1}, "sede"),
    ]:
        response = submit(api, dataset, **spec)
        assert response.status_code == 400
        assert cause in response.json()["detail"]
    assert not Fit.objects.exists()


def test_viewers_only_read_and_outsiders_find_nothing(lab, dataset):
    fit_url = submit(api_for(lab.owner), dataset).json()["url"]
    dataset_url = f"/api/v1/datasets/{dataset.id}/"
    for api, reading, writing in [
        (api_for(lab.viewer), 200, 403),
        (api_for(lab.outsider), 404, 404),
        (APIClient(), 401, 401),
    ]:
        assert {api.get(url).status_code for url in (fit_url, dataset_url)} == {reading}
        attempts = [
            upload(api, lab.project, b"a,b"),
            submit(api, dataset),
            api.post(fit_url + "cancel/"),
            api.post(dataset_url + "read/", {}, format="json"),
        ]
        assert {response.status_code for response in attempts} == {writing}
    for kind in ("projects", "datasets", "fits"):
        assert api_for(lab.outsider).get(f"/api/v1/{kind}/").json()["count"] == 0
    assert (Fit.objects.get().status, Reading.objects.count()) == ("queued", 1)


def test_a_revoked_token_stops_working(lab):
    api = api_for(lab.owner)
    assert api.get("/api/v1/projects/").status_code == 200
    lab.owner.api_tokens.all().delete()
    assert api.get("/api/v1/projects/").status_code == 401
