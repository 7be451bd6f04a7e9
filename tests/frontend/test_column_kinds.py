import pytest
from pytest_django.asserts import assertContains

from behaviour.datasets.tasks import run_reading


@pytest.fixture
def page(lab, dataset, client):
    client.force_login(lab.owner)
    return f"/datasets/{dataset.id}/"


def send(client, page, **changes):
    shown = {field.html_name: field.value() or "" for field in client.get(page).context["columns"]}
    client.post(page, shown | {f"read-{name}": value for name, value in changes.items()})
    run_reading()


def test_a_kind_is_shown_corrected_and_guessed_again(dataset, client, page):
    assertContains(client.get(page), "identifier (guessed)")
    send(client, page, kind_of_pen="category")
    assert dataset.reading.summary["column_kinds"]["pen"] == "category"
    send(client, page)
    assert dataset.reading.options["column_kind"] == ["pen=category"]
    send(client, page, kind_of_pen="")
    assert dataset.reading.summary["column_kinds"]["pen"] == "identifier"


def test_a_refused_kind_is_explained_and_can_be_taken_back(dataset, client, page):
    send(client, page, kind_of_pen="quantity")
    assertContains(client.get(page), "cannot be a quantity")
    send(client, page, kind_of_pen="")
    assert dataset.reading.summary is not None


def test_a_reading_without_kinds_opens_and_says_so(dataset, client, page):
    summary = dataset.reading.summary
    del summary["column_kinds"]
    dataset.readings.update(summary=summary)
    assertContains(client.get(page), "An earlier version read these files")
