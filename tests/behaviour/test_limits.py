import time

import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile

from behaviour.datasets.disk import used_bytes
from behaviour.datasets.models import Dataset, Reading, Upload
from behaviour.jobs.attempts import Attempt
from behaviour.jobs.lanes import Lanes
from tests.service import api_for
from tracks.reading.sources import MAX_FILES


def upload(lab, count=1, size=1):
    files = [SimpleUploadedFile(f"{at}.csv", b"a" * size) for at in range(count)]
    return api_for(lab.owner).post("/api/v1/datasets/", {"project": lab.project.id, "file": files})


def assert_refused(response, status, words):
    assert (response.status_code, response.json()["fields"]) == (status, {})
    assert words in response.json()["detail"]


def test_more_files_are_taken_than_a_process_may_hold_open(lab):
    assert upload(lab, 1200, size=3000).status_code == 201
    assert Upload.objects.count() == 1200


def test_too_many_files(lab, settings):
    assert settings.DATA_UPLOAD_MAX_NUMBER_FILES > MAX_FILES
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 5
    assert_refused(upload(lab, 6), 413, "more files than the limit")
    assert not Dataset.objects.exists()


def test_too_many_waiting_fits(lab, dataset, settings):
    settings.MOST_UNFINISHED_FITS, api = 2, api_for(lab.owner)

    def submit(seed):
        body = {"dataset": dataset.id, "spec": {"seed": seed}}
        return api.post("/api/v1/fits/", body, format="json")

    first, _ = submit(1), submit(2)
    assert_refused(submit(3), 429, "2 fits waiting")
    assert submit(1).status_code == 200
    api.post(first.json()["url"] + "cancel/")
    assert submit(3).status_code == 201


def test_too_many_requests_stop_only_their_sender_and_only_that_minute(
    lab, settings, client, monkeypatch
):
    cache.clear()
    settings.REQUESTS_A_MINUTE, api, now = 3, api_for(lab.owner), time.time() // 60 * 60
    monkeypatch.setattr(time, "time", lambda: now + 15)
    assert {api.get("/api/v1/fits/").status_code for _ in range(3)} == {200}
    assert_refused(refusal := api.get("/api/v1/fits/"), 429, "3 requests a minute")
    assert refusal.headers["Retry-After"] == "45"
    client.force_login(lab.owner)
    assert client.get("/projects/").status_code == 429
    assert api_for(lab.viewer).get("/api/v1/fits/").status_code == 200
    monkeypatch.setattr(time, "time", lambda: now + 60)
    assert api.get("/api/v1/fits/").status_code == 200
    cache.clear()


def test_a_full_project_takes_no_more_until_something_is_deleted(lab, dataset, settings):
    folders = [settings.MEDIA_ROOT / each.folder for each in (dataset, dataset.reading)]
    on_disk = sum(it.stat().st_size for own in folders for it in own.rglob("*") if it.is_file())
    assert used_bytes(lab.project) == on_disk
    settings.PROJECT_GB, api = (on_disk - 1) / 1e9, api_for(lab.owner)
    assert_refused(upload(lab), 413, "past its limit")
    assert_refused(api.post("/api/v1/fits/", {"dataset": dataset.id}), 413, "past its limit")
    api.delete(f"/api/v1/datasets/{dataset.id}/")
    assert upload(lab).status_code == 201


@pytest.mark.parametrize("later_short", [True, False])
def test_only_a_short_reading_starts_beside_a_long_one(lab, published, later_short):
    for size in (1, 2, 3):
        upload(lab, size=size)
    Upload.objects.filter(size__in=[1, 2] if later_short else [1, 2, 3]).update(size=10**8)
    first, second, third = Reading.objects.order_by("created")
    lanes = Lanes(free=1)
    with lanes.claim(Attempt(Reading)) as long, lanes.claim(Attempt(Reading)) as beside:
        assert (long, beside) == (first, third if later_short else None)
        with lanes.claim(Attempt(Reading)) as passed_over:
            assert passed_over is None
        published.clear()
    assert "readings" in published
    with lanes.claim(Attempt(Reading)) as then:
        assert then == second
