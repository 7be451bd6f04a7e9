"""A data folder and a backup of version 0.1.0, in the running product."""

import html
import io
import json
import re
import shutil
import zipfile

import pandas as pd
import pytest

from tests.product import Laptop, ethostate, new_session
from tests.released.make import FITS

pytestmark = pytest.mark.xdist_group("released")
NOTICE, BUTTON = "did not allow for the study's design", "Fit again with today's defaults"


@pytest.fixture(scope="module")
def server(released, tmp_path_factory):
    folder = tmp_path_factory.mktemp("laptop")
    shutil.copytree(released / "data", folder / "data")
    with Laptop(folder) as server:
        yield server


@pytest.fixture(scope="module")
def browser(server):
    with new_session() as session:
        assert session.get(server.link).ok
        yield session


def recorded(released, name):
    return json.loads((released / "served" / name / "fit.json").read_text())


def get(session, url, **query):
    response = session.get(url, params=query)
    assert response.status_code == 200, url
    return response


def check_numbers(server, released, name):
    was = recorded(released, name)
    fit = server.api("GET", f"fits/{was['id']}/")
    assert (fit["status"], fit["outdated"], fit["summary"]) == ("done", True, was["summary"])
    served = {path.stem: pd.read_csv(path) for path in (released / "served" / name).glob("*.csv")}
    assert set(fit["tables"]) == set(served)
    for table, url in fit["tables"].items():
        now = pd.read_csv(io.BytesIO(get(server.session, f"{url.rstrip('/')}.csv").content))
        pd.testing.assert_frame_equal(now, served[table], check_exact=True)
        assert server.api("GET", url)["count"] == len(now)
    return fit


@pytest.mark.parametrize("name", FITS)
def test_a_fit_keeps_its_numbers_and_its_files(server, released, name):
    fit = check_numbers(server, released, name)
    if name != "apply":
        [stored] = released.glob(f"data/files/fits/{fit['id']}/*/posterior.nc")
        assert get(server.session, fit["url"] + "posterior.nc").content == stored.read_bytes()
    if "fixes" in fit["tables"]:
        assert get(server.session, fit["url"] + "fixes.gpkg").content.startswith(b"SQLite")


@pytest.mark.parametrize("name", FITS)
def test_every_figure_and_the_report_are_drawn(server, released, name):
    was = recorded(released, name)
    figures = server.api("GET", f"fits/{was['id']}/figures/")
    assert {figure["name"] for figure in figures} >= set(was["figures"])
    for figure in figures:
        for choice in {0, max(len(figure["choices"]) - 1, 0)}:
            assert get(server.session, figure["url"], choice=choice).json()["data"], figure["name"]
    report = get(server.session, f"{server.address}/api/v1/fits/{was['id']}/report.html").text
    assert all(figure["title"] in html.unescape(report) for figure in figures)


@pytest.mark.parametrize("name", FITS)
def test_a_fits_page_says_that_it_is_outdated(server, browser, released, name):
    url = f"{server.address}/fits/{recorded(released, name)['id']}/"
    page = get(browser, url).text
    assert (NOTICE in page, BUTTON in page) == (True, True)
    get(browser, url + "beside/", other=recorded(released, "survival")["id"])
    if name != "apply":
        link = html.unescape(re.search(r'href="([^"]*)">Copy with a change', page)[1])
        assert "weibull" not in link
        get(browser, server.address + link)


def test_projects_and_datasets_open(server, browser):
    [project] = server.api("GET", "projects/")["results"]
    assert "coded_survival" in get(browser, f"{server.address}/projects/{project['id']}/").text
    datasets = server.api("GET", "datasets/")["results"]
    assert len(datasets) == len({study for study, _, _ in FITS.values()})
    for dataset in datasets:
        for end in ("", "explore/", "sketch.json"):
            get(browser, f"{server.address}/datasets/{dataset['id']}/{end}")
        get(server.session, dataset["url"] + "dropped.csv")
        if dataset["name"] == "hens.csv":
            for end in ("figures/timeline.json", "figures/budget.json", "tables/budget.csv"):
                get(server.session, dataset["url"] + end)
            assert server.api("POST", "fits/plan/", json={"dataset": dataset["id"]})["formula"]
    assert "are whole" in server.run("verify").stdout


def test_the_button_fits_again_with_todays_defaults(server, browser, released):
    old = recorded(released, "survival")
    get(browser, url := f"{server.address}/fits/{old['id']}/")
    token = {"csrfmiddlewaretoken": browser.cookies["ethostate_csrf"]}
    page = browser.post(url + "again/", token).url
    new = server.await_status(server.api("GET", f"fits/{page.split('/')[-2]}/"), "done")
    assert (new["id"] == old["id"], new["outdated"]) == (False, False)
    assert NOTICE not in get(browser, page).text
    afresh = server.submit({"id": new["dataset"]}, treatment=["diet"])
    assert afresh["id"] == server.api("POST", f"fits/{old['id']}/again/")["id"] == new["id"]
    check_numbers(server, released, "survival")


def test_an_outdated_fit_does_not_answer_the_request_that_made_it(server, released):
    old = server.api("GET", f"fits/{recorded(released, 'movement')['id']}/")
    new = server.submit({"id": old["dataset"]}, **old["spec"])
    server.api("POST", new["url"] + "cancel/")
    assert new["id"] != old["id"]


def test_an_applied_fit_is_made_again_with_the_same_states(server, released):
    new = server.api("POST", f"fits/{recorded(released, 'apply')['id']}/again/")
    states = get(server.session, server.await_status(new, "done")["url"] + "tables/states.csv")
    old = pd.read_csv(released / "served/apply/states.csv")
    assert pd.read_csv(io.BytesIO(states.content))["state"].equals(old["state"])


# The other two come as they were downloaded, in test_files.py.
@pytest.mark.parametrize(
    "name",
    [
        pytest.param("flight", marks=pytest.mark.thorough),
        "coded_survival",
        "budget",
        "apply",
        "track_survival",
    ],
)
@pytest.mark.slow
def test_a_zip_downloaded_today_is_an_old_one_and_reruns(server, released, name, tmp_path):
    url = f"{server.address}/api/v1/fits/{recorded(released, name)['id']}/study.zip"
    (path := tmp_path / "study.zip").write_bytes(get(server.session, url).content)
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("study.json"))["format"] == 1
    run = ethostate("rerun", path, "--out", tmp_path / "again")
    assert "parameters agree" in run.stdout, run.stderr


@pytest.mark.slow
def test_the_backup_restores_with_the_same_numbers(released, tmp_path):
    backup, data = released / "backup.zip", ("--data", tmp_path / "data")
    assert "are whole" in ethostate("verify", backup, *data).stdout
    assert ethostate("restore", backup, *data).stderr == ""
    with Laptop(tmp_path) as restored:
        assert "are whole" in restored.run("verify").stdout
        for name in FITS:
            fit = check_numbers(restored, released, name)
            assert restored.api("GET", fit["url"] + "figures/budget.json")["data"]


def test_states_are_renamed_and_given_back(server, browser, released):
    url = server.api("GET", f"fits/{recorded(released, 'apply')['id']}/")["url"]
    assert not server.api("POST", url + "states/", json={"names": {"state_1": "slow"}})["can_merge"]
    fit = server.api("GET", url)
    assert (fit["outdated"], fit["summary"]["states"]) == (True, ["slow", "state_2"])
    assert "from slow" in get(browser, url.replace("/api/v1", "")).text
    server.api("POST", url + "states/", json={"reset": True})
    check_numbers(server, released, "apply")
