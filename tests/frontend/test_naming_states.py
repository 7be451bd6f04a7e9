"""Naming a stored fit's states by page and API, and those in a folder by command."""

import io
import json
import uuid
import zipfile
from datetime import timedelta

import geopandas
import pandas as pd
import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.utils import timezone

from behaviour.datasets.actions import create_dataset
from behaviour.datasets.tasks import run_reading
from behaviour.fits.actions import submit_fit
from behaviour.fits.models import Fit, ResultRow
from behaviour.fits.naming import name_fit_states
from behaviour.fits.tasks import collect_results, run_fit
from behaviour.keeping.inventory import damaged_files, incomplete_fits, stored_files
from behaviour.storage import store_files
from frontend.figures.words import in_words
from tests.frontend.browsing import browser_of, filled_in
from tests.service import api_for
from tests.three_states import OPTIONS
from tracks import InputError

pytestmark = pytest.mark.xdist_group("three_states")
MERGING = {"state_1": "-calm", "state_2": "-calm", "state_3": "quick"}


@pytest.fixture
def fit(lab, three_states, tmp_path):
    """The shared result, stored as a worker would."""
    file = ContentFile(three_states.path.read_bytes(), name="walks.csv")
    dataset, _ = create_dataset(lab.owner, lab.project, [file], OPTIONS)
    run_reading()
    fit, _ = submit_fit(lab.owner, dataset.reading, three_states.result.summary["spec"])
    fit.claim = uuid.uuid4()
    three_states.result.save(tmp_path / "saved")
    outcome = collect_results(fit, tmp_path / "saved")
    stored = store_files(outcome.files, fit.stored_name)
    Fit.objects.update(status="done", claim=fit.claim, **stored, **outcome.fields)
    ResultRow.objects.bulk_create(outcome.rows)
    return Fit.objects.get()


@pytest.fixture
def suggested(three_states):
    names = list(three_states.result.tables["state_profiles"]["suggested_name"])
    assert [name.split()[0] for name in names] == ["slow", "medium", "fast"]
    return names


def content(response):
    assert response.status_code == 200
    return b"".join(response.streaming_content)


def test_by_api_all_that_was_cached_follows_and_it_can_be_undone(lab, fit, suggested):
    api, url = api_for(lab.owner), f"/api/v1/fits/{fit.pk}/"

    def served():
        tables = [content(api.get(f"{url}tables/{it}.csv")) for it in ("budget", "states")]
        return [*tables, api.get(f"{url}figures/timeline.json").content]

    before = served()
    assert b"p_state_1" in content(api.get(f"{url}fixes.gpkg"))
    refused = api_for(lab.viewer).post(f"{url}states/", {"names": MERGING}, format="json")
    assert refused.status_code == 403
    for bad in ({"state_1": 1}, {"state_1": "a>b"}, ["a"]):
        assert api.post(f"{url}states/", {"names": bad}, format="json").status_code == 400

    answer = api.post(f"{url}states/", {"names": MERGING}, format="json").json()
    second = {"state": "state_2", "name": "-calm", "suggested_name": suggested[1]}
    assert (answer["states"][1], answer["can_merge"]) == (second, True)
    assert api_for(lab.viewer).get(f"{url}states/").json() == answer
    assert all(b"-calm" in it and b"state_1" not in it for it in served())
    assert b",'-calm," in served()[0]
    assert b"p_-calm" in content(api.get(f"{url}fixes.gpkg"))
    assert "-calm" in " ".join(api.get(url).json()["summary"]["findings"])
    assert Fit.objects.count() == 1

    api.post(f"{url}states/", {"reset": True}, format="json")
    assert served() == before
    assert len(Fit.objects.get().superseded_folders()) == 1
    Fit.objects.update(replaced=timezone.now() - timedelta(hours=2))
    Fit.remove_expired()
    assert Fit.objects.get().superseded_folders() == []
    assert (damaged_files(stored_files()), list(incomplete_fits())) == ({}, [])


def test_by_page_with_suggestions_and_what_was_typed_kept_when_refused(lab, fit, suggested):
    browser, page = browser_of(lab.owner), f"/fits/{fit.pk}/"
    key = filled_in(browser, page)
    refused = browser.post(f"{page}states/", key | {"name_0": "a+b", "name_1": "typed"}).text
    assert all(it in refused for it in ("with no &gt; +", 'value="typed"', suggested[2]))
    assert browser.post(f"{page}states/", key | {"wish": "suggested"}).status_code == 302
    assert Fit.objects.get().summary["states"] == suggested
    names = {"name_0": "<i x", "name_1": "<i x", "name_2": ""}
    shown = browser.post(f"{page}states/", key | names, follow=True).text
    assert "&lt;i x (part state 2)" in shown
    assert "<i x" not in shown
    assert "We assigned them to 3 states" in shown
    assert Fit.objects.get().summary["states"] == ["<i x", "state_3"]


def test_of_two_at_once_the_later_is_told_unless_it_wants_the_same(lab, fit):
    same, other = Fit.objects.get(), Fit.objects.get()
    name_fit_states(lab.owner, fit, {"state_1": "a"})
    name_fit_states(lab.owner, same, {"state_1": "a"})
    with pytest.raises(InputError, match="Someone else"):
        name_fit_states(lab.owner, other, {"state_1": "b"})
    assert Fit.objects.get().summary["states"][0] == "a"
    assert (damaged_files(stored_files()), list(incomplete_fits())) == ({}, [])


@pytest.mark.slow
def test_a_follow_up_has_the_names_of_when_it_was_asked_for_and_its_zip_reruns(lab, fit, tmp_path):
    spec = {"match_label": ["run=quick"]}
    unnamed, _ = submit_fit(lab.owner, fit.reading, spec, fit)
    name_fit_states(lab.owner, fit, MERGING)
    applied, is_new = submit_fit(lab.owner, fit.reading, spec, fit)
    assert is_new
    unnamed.cancel()
    name_fit_states(lab.owner, fit, {}, reset=True)
    run_fit()
    applied.refresh_from_db()
    assert applied.summary["states"] == ["-calm", "quick"]

    name_fit_states(lab.owner, applied, {"state_2": "on the move", "state_3": "on the move"})
    archive = content(api_for(lab.owner).get(f"/api/v1/fits/{applied.pk}/study.zip"))
    assert b"time went to" in (
        report := zipfile.Path(io.BytesIO(archive), "results/report.html").read_bytes()
    )
    assert b"on the move (part state 3)" in report
    (path := tmp_path / "study.zip").write_bytes(archive)
    call_command("rerun", path, out=tmp_path / "again", stdout=(said := io.StringIO()))
    assert "tables are the same" in said.getvalue()


def test_by_command_on_a_folder(three_states, suggested, tmp_path):
    (tmp_path / "candidates.csv").write_text("left by an earlier fit")
    three_states.result.export(tmp_path)
    before = {it.name: it.read_bytes() for it in tmp_path.glob("*.csv")}
    call_command("name", tmp_path, "state_1=-calm", "state_2=-calm", stdout=io.StringIO())
    call_command("name", tmp_path, "state_3=NA", stdout=io.StringIO())
    states = pd.read_csv(tmp_path / "states.csv", keep_default_na=False)
    assert set(states["state"]) == {"'-calm", "NA"}
    assert {"p_-calm", "p_NA"} <= set(geopandas.read_file(tmp_path / "fixes.gpkg"))
    assert json.loads((tmp_path / "model.json").read_text())["names"][2] == ["state_3", "NA"]
    assert "-calm (part state 1)" in (tmp_path / "report.html").read_text("utf-8")
    call_command("name", tmp_path, suggested=True, stdout=io.StringIO())
    assert list(pd.read_csv(tmp_path / "state_profiles.csv")["state"]) == suggested
    assert set(pd.read_csv(tmp_path / "states.csv")["state"]) == set(suggested)
    call_command("name", tmp_path, reset=True, stdout=io.StringIO())
    assert {it.name: it.read_bytes() for it in tmp_path.glob("*.csv")} == before
    assert not (tmp_path / "own_states.zip").exists()
    with pytest.raises(CommandError, match="not the folder of a fit"):
        call_command("name", tmp_path / "elsewhere", "state_1=a")


def test_a_track_is_played_to_members_alone(lab, fit):
    url = f"/fits/{fit.pk}/playback.json"
    assert {it["state"] for it in browser_of(lab.viewer).get(url).json()} <= set(
        map(in_words, MERGING)
    )
    assert browser_of(lab.viewer).get(f"{url}?choice=999").status_code == 404
    assert browser_of(lab.outsider).get(url).status_code == 404
