import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from behaviour.datasets.models import Dataset
from behaviour.fits.actions import submit_fit
from behaviour.fits.models import Fit
from behaviour.fits.tasks import run_fit
from behaviour.jobs.models import Worker
from behaviour.projects.credentials import sign_in_path
from tests.service import stored

MARKUP = "<a href=x>nest</a>"


@pytest.fixture
def owner(lab, client):
    client.force_login(lab.owner)
    return client


def as_shown(client, url):
    """The form's values as a browser would send them back untouched."""
    return {field.html_name: field.value() or "" for field in client.get(url).context["columns"]}


def test_a_sign_in_link_works_once(lab, client):
    link = sign_in_path(lab.owner)
    assertRedirects(client.get(link), "/", fetch_redirect_response=False)
    assertContains(client.get("/", follow=True), "Example GPS tracks")
    client.logout()
    assertContains(client.get(link, follow=True), "has been used")


def test_deleting_asks_first_and_says_what_goes(lab, dataset, owner):
    submit_fit(lab.owner, dataset.reading, {})
    url = f"/projects/{lab.project.id}/delete/"
    for loss in ("1 dataset<", "1 uploaded file ", "1 fit with all results, 1 of them still"):
        assertContains(owner.get(url), loss)
    folders = [settings.MEDIA_ROOT / each.folder for each in (dataset, dataset.reading)]
    assert all(folder.exists() for folder in folders)
    owner.post(url)
    assert Dataset.objects.count() == Fit.objects.count() == 0
    assert not any(folder.exists() for folder in folders)


def test_pages_say_when_no_worker_is_alive(lab, dataset, owner):
    fit, _ = submit_fit(lab.owner, dataset.reading, {})
    assertContains(owner.get(f"/fits/{fit.id}/"), "No worker is alive")
    assertContains(owner.get("/health/"), "No worker for fits is alive")
    Worker.objects.create(host="a", process=1, queue="fits", seen=timezone.now())
    assertNotContains(owner.get(f"/fits/{fit.id}/"), "No worker")
    assertContains(owner.get("/health/"), "fits on a")


def test_queries_do_not_grow_with_the_lists(lab, dataset, owner):
    urls = [
        f"/projects/{lab.project.id}/",
        f"/datasets/{dataset.id}/",
        "/api/v1/fits/",
        "/api/v1/datasets/",
    ]

    def count_queries():
        with CaptureQueriesContext(connection) as queries:
            assert {owner.get(url).status_code for url in urls} == {200}
        return len(queries)

    submit_fit(lab.owner, dataset.reading, {})
    few = count_queries()
    for seed in range(2, 40):
        submit_fit(lab.owner, dataset.reading, {"seed": seed})
        other = lab.project.datasets.create(name=seed)
        other.readings.create(options={}, status="done", summary=dataset.reading.summary)
    assert count_queries() == few


def test_an_empty_upload_says_so(lab, owner):
    response = owner.post(
        f"/projects/{lab.project.id}/", {"file": SimpleUploadedFile("a.csv", b"")}
    )
    assertContains(response, "a.csv is empty", status_code=400)
    assert not Dataset.objects.exists()


def test_fit_with_changed_columns_reads_again_and_keeps_the_settings(dataset, owner):
    url = f"/datasets/{dataset.id}/"
    changes = {"read-role_animal": "pen", "seed": "5", "wish": "fit"}
    assert owner.post(url, as_shown(owner, url) | changes).url == f"{url}?seed=5"
    assert dataset.reading.options["columns"]["animal"] == "pen"
    assert not Fit.objects.exists()


def test_a_bad_formula_is_explained_beside_what_was_typed(dataset, owner):
    url = f"/datasets/{dataset.id}/"
    response = owner.post(url, as_shown(owner, url) | {"formula": "breed", "wish": "fit"})
    assertContains(response, "no such column", status_code=400)
    assertContains(response, 'value="breed"', status_code=400)


def test_a_cancelled_fit_shows_no_results(lab, dataset, owner):
    fit, _ = submit_fit(lab.owner, dataset.reading, {})
    page = owner.post(f"/fits/{fit.id}/cancel/", follow=True)
    assertContains(page, "was cancelled")
    assertNotContains(page, "Verdict")
    assert owner.get(f"/api/v1/fits/{fit.id}/report.html").status_code == 404


def test_a_doubtful_fit_says_so_everywhere_and_names_stay_text(lab, owner, example_files):
    text = (
        (example_files / "hens.csv").read_text().replace("nest", MARKUP).replace("hen-001", MARKUP)
    )
    fit, _ = submit_fit(lab.owner, stored(lab, text).reading, {"sampling_limit_s": 0.001})
    run_fit()
    for url in (f"/fits/{fit.id}/", f"/api/v1/fits/{fit.id}/report.html"):
        page = owner.get(url)
        assertContains(page, "Verdict: doubtful")
        assertNotContains(page, "Verdict: converged")
        assertNotContains(page, MARKUP)
    assertContains(owner.get(f"/projects/{lab.project.id}/"), "badge doubtful")
    figures = [
        str(
            owner.get(
                f"/api/v1/fits/{fit.id}/figures/{chart.name}.json",
                {"choice": max(len(choices) - 1, 0)},
            ).json()
        )
        for chart, choices, _ in owner.get(f"/fits/{fit.id}/").context["charts"]
    ]
    assert sum("&lt;a href" in figure for figure in figures) >= 10
    assert not any("<a href" in figure for figure in figures)


def test_a_new_token_is_shown_once_and_not_stored(lab, owner):
    token = owner.post("/tokens/", {"name": "R"}).context["new_token"]
    assertNotContains(owner.get("/tokens/"), token)
    assert token not in str(lab.owner.api_tokens.values())


@pytest.mark.parametrize(
    ("model", "version", "cause"), [("tally", 1, "plug-in"), ("budget", 99, "newer Ethostate")]
)
def test_a_fit_that_cannot_be_opened_says_why(lab, dataset, owner, model, version, cause):
    fit, _ = submit_fit(lab.owner, dataset.reading, {})
    summary = {"model": model, "format": version, "findings": []}
    Fit.objects.update(status="done", spec={"model": model}, summary=summary)
    for words in (cause, "Delete this fit"):
        assertContains(owner.get(f"/fits/{fit.id}/"), words)
