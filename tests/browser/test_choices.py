import pytest
from playwright.sync_api import expect

from tests.browser.steps import ask, field

pytestmark = pytest.mark.browser


def test_ticks_and_typed_choices_are_never_lost(server, page, example_files):
    dataset = server.upload(example_files / "hens.csv")
    page.goto(server.link)
    page.goto(f"{server.address}/datasets/{dataset['id']}/")
    page.get_by_role("button", name="Edit it").click()
    page.get_by_label("Does the previous behaviour matter?").check()
    expect(page.locator("#plan code").first).to_contain_text("previous")

    field(page, "Formula").fill("0 + transition + previous")
    page.get_by_role("group", name="What is the treatment?").get_by_label("diet").check()
    expect(page.locator("#plan")).to_contain_text("it lacks 'diet'")
    field(page, "Time zone", exact=False).fill("Europe/Oslo")
    ask(page, "Compare groups")
    expect(page.get_by_label("Formula", exact=True)).to_have_value("")
    treatment = page.get_by_role("group", name="What is the treatment?")
    expect(treatment.get_by_label("diet")).to_be_checked()
    ask(page, "Stays and sequences")
    expect(page.get_by_label("Formula", exact=True)).to_have_value("0 + transition + previous")
    expect(page.get_by_label("Does the previous behaviour matter?")).to_be_checked()
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Oslo")


def test_the_browsable_api_uploads_as_it_is_prefilled(server, page, example_files):
    project = server.api("GET", "projects/")["results"][0]["id"]
    page.goto(server.link)
    page.goto(f"{server.address}/api/v1/docs/")
    request = page.locator("#operations-datasets-datasets_create")
    request.locator(".opblock-summary-control").click()
    request.get_by_role("button", name="Try it out").click()
    request.locator("[data-property-name=project] input[type=text]").fill(project)
    chooser = request.locator("[data-property-name=file] input[type=file]")
    chooser.first.set_input_files(example_files / "hens.csv")
    request.get_by_role("button", name="Execute").click()
    expect(request.locator(".live-responses-table tbody .response-col_status")).to_have_text("201")
    assert server.api("GET", "datasets/")["results"][0]["name"] == "hens.csv"
