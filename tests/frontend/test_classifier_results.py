"""A classifier by command, notebook, page and API, on an accelerometer with no positions."""

import io
import re
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

import analysis
import tracks
from analysis.sequences.selected import selected_budget
from behaviour.fits.models import Fit
from behaviour.fits.tasks import run_fit
from frontend import notebook
from frontend.dashboards.contents import describe
from frontend.dashboards.parts import Findings
from frontend.exports.folders import read_results
from tests.frontend.browsing import browser_of, filled_in
from tests.labelled import read_into
from tests.service import api_for

pytestmark = pytest.mark.xdist_group("shaken_tags")
RATE_HZ, SECONDS, BOUT_S = 10, 240, 20
FLAP = "flap <b"
OWN_FIGURES = ["scores", "confusion", "calibration", "signals"]


def write_samples(path, animals, labelled_s):
    """Each rests and flaps by turns, with no clock."""
    rng, seconds = np.random.default_rng(len(animals)), np.arange(RATE_HZ * SECONDS) / RATE_HZ
    flaps = seconds // BOUT_S % 2 == 1
    labels = np.where(seconds < labelled_s, np.where(flaps, FLAP, "rest"), "")
    tables = []
    for animal in animals:
        x, y, z = rng.normal(0, 0.05, (3, len(seconds)))
        z += 1 + 0.5 * flaps * np.sin(2 * np.pi * 3 * seconds)
        table = pd.DataFrame({"animal": animal, "acc_x": x, "acc_y": y, "acc_z": z})
        tables.append(table.assign(label=labels) if labelled_s else table)
    pd.concat(tables).to_csv(path, index=False)
    return path


def run(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


def words_of(html):
    return " ".join(re.sub(r"(?s)<(script|style).*?</\1>", "", html).split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shaken")
    write_samples(folder / "new.csv", ["new"], 0)
    said = run(
        *("fit", "classifier", write_samples(folder / "old.csv", list("abcde"), 200)),
        *("--sample-rate", RATE_HZ, "--out", folder / "fit", "--zip", folder / "fit.zip"),
        "--no-coordinates",
    )
    (folder / "said.txt").write_text(said)
    return folder


@pytest.fixture(scope="module")
def applied(folder):
    out = folder / "applied"
    run("apply", folder / "fit", folder / "new.csv", "--sample-rate", RATE_HZ, "--out", out)
    return read_results(out)


def test_the_command_and_its_report_judge_it_with_no_word_of_sampling(folder):
    said = (folder / "said.txt").read_text()
    report = words_of((folder / "fit" / "report.html").read_text())
    for text in (said, report):
        assert "Suits the data: yes." in text
        assert not re.search("Verdict|converge|Markov|R-hat", text)
    assert "holding out 5 whole animals" in report
    assert "Geurts, P." in report
    assert "with that label held out, while budgets and stays use the label" in report
    assert FLAP not in report


def test_its_zip_repeats_it(folder):
    again = ("--out", folder / "again", "--input", folder / "old.csv")
    assert "tables are the same" in run("rerun", folder / "fit.zip", *again)


def test_without_places_or_a_clock_there_is_no_map_and_time_is_elapsed(applied):
    assert list(notebook.figures(applied)) == [*OWN_FIGURES, "timeline", "budget", "budget_by"]
    timeline = notebook.figure(applied, "timeline")
    assert timeline.layout.xaxis.title.text == "Time in the observation"
    assert max(max(bars.base + bars.x) for bars in timeline.data) == pytest.approx(SECONDS, abs=2)


def test_an_applied_classifier_says_that_its_scores_are_of_other_data(applied):
    shown = describe(Findings.of(applied))
    captions = {chart.name: chart.caption for chart, *_ in shown["charts"]}
    assert "from its training" in captions["scores"]
    assert "labelled step" not in captions["timeline"]
    assert "had been trained on old.csv" in " ".join(shown["state_methods"])


def test_a_classifier_that_fails_on_new_labels_does_not_suit_those_data(folder):
    samples = pd.read_csv(write_samples(path := folder / "swapped.csv", list("fg"), SECONDS))
    samples.replace({"label": {FLAP: "rest", "rest": FLAP}}).to_csv(path, index=False)
    dataset = tracks.read(path, options=tracks.ReadOptions(sample_rate=RATE_HZ))
    result = analysis.fit(dataset, analysis.ApplySpec(), earlier=read_results(folder / "fit").model)
    assert (result.summary["suits_data"], result.summary["better_than_guessing"]) == ("no", False)


def test_a_selected_time_counts_a_labelled_step_by_its_label(applied):
    states = applied.tables["states"].assign(label="rest")
    relabelled = replace(applied, tables=applied.tables | {"states": states})
    budget = selected_budget(Findings.of(relabelled), lambda rows: rows.head(50))
    assert budget.query("state == 'rest'")["share"].eq(1).all()


def test_budgets_that_rest_on_it_describe_it_in_their_methods(folder):
    out, earlier = folder / "budget", ("--states-from", folder / "fit")
    run("fit", "budget", folder / "old.csv", "--sample-rate", RATE_HZ, *earlier, "--out", out)
    report = words_of((out / "report.html").read_text())
    assert "Pedregosa et al. 2011" in report
    assert "Friedman, J. H." in report
    assert not re.search("Markov|anchored|Langrock|diagnostics below", report)


def test_its_states_take_no_other_names(folder):
    with pytest.raises(CommandError, match="are its labels"):
        run("name", folder / "fit", "rest=sit")


@pytest.mark.parametrize("timed", [False, True])
def test_bursts_have_a_timeline_and_stays_only_if_they_have_times(tmp_path, timed):
    rng, flaps = np.random.default_rng(1), np.arange(60) // 15 % 2
    bursts = pd.DataFrame(
        rng.normal(0, 0.05 + 0.3 * flaps[:, None], (60, 60)) + [0, 0, 1] * 20,
        columns=[f"{axis}{at}" for at in range(1, 21) for axis in "xyz"],
    )
    if timed:
        bursts["time"] = pd.date_range("2024-05-01", periods=60, freq="min")
    bursts.assign(label=np.where(flaps, "flap", "rest")).to_csv(tmp_path / "b.csv", index=False)
    dataset = tracks.read(tmp_path / "b.csv", options=tracks.ReadOptions(sample_rate=RATE_HZ))
    result = analysis.fit(dataset, analysis.ClassifierSpec())
    assert result.summary["held_out"] == ("stretches" if timed else "bursts")
    assert ("timeline" in notebook.figures(result)) == ("transitions" in result.tables) == timed
    with nullcontext() if timed else pytest.raises(tracks.InputError, match="no times"):
        analysis.SurvivalSpec().check(dataset.outline())


def test_it_is_trained_by_api_and_applied_to_acceleration_from_its_page(lab, folder):
    old, new = (
        read_into(lab.project.datasets.create(name=name), folder / name, sample_rate=RATE_HZ)
        for name in ("old.csv", "new.csv")
    )
    api, browser = api_for(lab.owner), browser_of(lab.owner)
    assert "ignore_label" in browser.get(reverse("dataset", args=[old.pk])).text
    url = api.post("/api/v1/fits/", {"dataset": old.pk}, format="json").json()["url"]
    run_fit()
    fit = api.get(url).json()
    assert (fit["verdict"], fit["suits_data"], fit["outdated"]) == (None, "yes", False)
    for name in [*OWN_FIGURES, "timeline", "budget"]:
        for ending in ("json", "csv"):
            assert api.get(f"{url}figures/{name}.{ending}?since=10").status_code == 200

    page = reverse("fit", args=[fit["id"]])
    assert "Model the stays" in (text := browser.get(page).text)
    assert "Name or merge" not in text
    form = filled_in(browser, page, wish="apply", dataset=new.pk)
    browser.post(reverse("follow_up", args=[fit["id"]]), form)
    run_fit()
    later = Fit.objects.get(reading__dataset=new)
    assert later.table("budget")["share"].to_numpy() == pytest.approx(0.5, abs=0.05)
    beside = browser.get(reverse("side_by_side", args=[fit["id"]]), {"other": later.pk}).text
    assert beside.count("Suits the data: yes") == 2
    assert "Posterior" not in beside
