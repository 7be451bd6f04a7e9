import pytest
from pytest_django.asserts import assertContains

from behaviour.datasets.actions import discard_unsaved, read_again
from behaviour.datasets.tasks import run_reading
from behaviour.fits.actions import submit_fit
from behaviour.fits.models import Fit
from tests.service import stored
from tracks import ReadOptions

TRACK = "bird,time,lon,lat,wind\n" + "".join(
    f"a,2024-05-01 10:{n:02},8.{n:03},47,{n % 7}.5\n" for n in range(40)
)


@pytest.fixture
def owner(lab, client):
    client.force_login(lab.owner)
    return client


def as_shown(client, url):
    """The form's values as a browser would send them back untouched."""
    context = client.get(url).context
    fields = [*context["columns"], *(context.get("settings") or [])]
    shown = {field.html_name: field.value() for field in fields if field.value()}
    return shown | {"reading": context["job"].pk}


def try_out(lab, dataset):
    read_again(lab.owner, dataset, ReadOptions(min_bout=["60s"]), draft=True)
    run_reading()


def test_a_copy_is_fitted_to_the_reading_of_its_original(lab, dataset, owner):
    original, _ = submit_fit(lab.owner, dataset.reading, {})
    try_out(lab, dataset)
    url = owner.get(f"/fits/{original.id}/").context["copy_url"]
    assertContains(owner.get(url), "have been read again since")
    owner.post(url, as_shown(owner, url) | {"seed": 5, "wish": "fit"})
    assert Fit.objects.get(spec__seed=5).reading == original.reading
    assert dataset.reading.draft


def test_fit_takes_the_reading_that_was_on_the_screen(lab, dataset, owner):
    seen, shown = dataset.reading, as_shown(owner, url := f"/datasets/{dataset.id}/")
    try_out(lab, dataset)
    trial = as_shown(owner, url)
    owner.post(url, shown | {"wish": "fit"})
    assert Fit.objects.get().reading == seen
    discard_unsaved(lab.owner, dataset)
    assertContains(owner.post(url, trial | {"wish": "fit"}, follow=True), "was discarded")
    assert Fit.objects.count() == 1


def test_a_failed_reading_can_be_corrected_and_the_ticks_come_back(lab, owner):
    url = f"/datasets/{stored(lab, TRACK).id}/"
    wrong = {"switching_by": ["wind"], "read-role_time": "bird", "wish": "read"}
    url = owner.post(url, as_shown(owner, url) | wrong).url
    run_reading()
    assertContains(owner.get(url), "cannot be read like this")
    url = owner.post(url, as_shown(owner, url) | {"read-role_time": "time", "wish": "read"}).url
    run_reading()
    assert as_shown(owner, url)["switching_by"] == ["wind"]


def test_choices_outlive_a_change_of_kind_and_back(lab, dataset, owner):
    url = f"/datasets/{dataset.id}/"
    typed = {"read-min_bout": "5s", "read-role_animal": "pen", "formula": "diet", "wish": "read"}
    for kind in ("gps", "ethogram"):
        url = owner.post(url, as_shown(owner, url) | typed | {"read-kind": kind}).url
        run_reading()
        typed = {"wish": "read"}
    shown = as_shown(owner, url)
    assert (shown["read-min_bout"], shown["read-role_animal"]) == ("5s", "pen")
    assert "formula=diet" in url


def test_a_tick_that_the_formula_overrules_is_not_ignored(dataset, owner):
    url = f"/datasets/{dataset.id}/"
    sent = as_shown(owner, url) | {"formula": "0 + transition", "treatment": "diet", "wish": "fit"}
    assertContains(owner.post(url + "plan/", sent), "it lacks &#x27;diet&#x27;")
    assertContains(owner.post(url, sent), "it lacks &#x27;diet&#x27;", status_code=400)
    assert owner.post(url, sent | {"formula": "0 + transition:diet"}).status_code == 302


@pytest.mark.parametrize("event", ["deleted", "removed", "signed out"])
def test_a_progress_bar_reloads_its_page_once_it_may_not_know(lab, dataset, client, event):
    fit, _ = submit_fit(lab.owner, dataset.reading, {})
    client.force_login(lab.viewer)
    url, htmx = f"/fits/{fit.id}/progress/", {"HX-Request": "true"}
    assert "HX-Refresh" not in client.get(url, headers=htmx)
    if event == "deleted":
        fit.delete()
    elif event == "removed":
        lab.viewer.memberships.all().delete()
    else:
        client.logout()
    response = client.get(url, headers=htmx)
    assert (response["HX-Refresh"], response.has_header("Location")) == ("true", False)


TWO_ON_A_GRID = "<b>Tier,time,x,y\n" + "".join(
    f"{name},2024-05-01 {hour:02}:{minute},{east + 50 * hour},{900 + hour}\n"
    for hour in range(12)
    for name, minute, east in [("a", "00", 0), ("b", "30", 90_000)]
).replace("a,", "<i>,")


def test_a_question_is_answered_with_a_button_and_earlier_answers_stay(lab, owner):
    dataset = stored(lab, TWO_ON_A_GRID)
    url = f"/datasets/{dataset.id}/"
    assertContains(owner.get(url), "Take them as metres on a plane")
    owner.post(url + "answer/", {"reading": dataset.reading.pk, "rival": 0})
    run_reading()
    assertContains(owner.get(url), "&#x27;&lt;b&gt;Tier&#x27; gives 2 animals, &#x27;&lt;i&gt;")
    asked = owner.get(f"/api/v1/datasets/{dataset.id}/").json()["question"]
    assert asked["rivals"][0]["options"] == {"crs": "planar", "columns": {"animal": "<b>Tier"}}
    owner.post(url + "answer/", {"reading": dataset.reading.pk, "rival": 0})
    run_reading()
    assert dataset.reading.summary["animals"] == ["<i>", "b"]


def test_correcting_one_choice_leaves_the_guesses_open_to_their_checks(lab, owner):
    dataset = stored(lab, TWO_ON_A_GRID)
    url = f"/datasets/{dataset.id}/"
    owner.post(url, as_shown(owner, url) | {"read-crs": "planar", "wish": "read"})
    run_reading()
    assert "several animals at once" in dataset.reading.question["doubt"]


@pytest.mark.parametrize(("sexes", "offered"), [("ff", False), ("fm", True)])
def test_a_treatment_is_offered_only_where_a_class_varies(lab, owner, sexes, offered):
    rows = [
        f"{bird},2024-05-01 10:{n:02},8.{n:03},47.{at},{n % 7}.5,{sex}\n"
        for at, (bird, sex) in enumerate(zip("ab", sexes, strict=True))
        for n in range(40)
    ]
    dataset = stored(lab, "bird,time,lon,lat,wind,sex\n" + "".join(rows))
    page = owner.get(f"/datasets/{dataset.id}/").text
    assert ("Did the treatment change anything?" in page) == offered
    assert ('name="budget_by" value="sex"' in page) == offered
