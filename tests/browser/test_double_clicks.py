"""Real double clicks, slow enough that the browser sends both."""

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.servers]

PASSWORD = "a kestrel hovers"


def click_twice(page, name):
    """The second comes while the first is on its way, whose answer the browser then drops."""
    button = page.get_by_role("button", name=name, exact=True)
    with page.expect_event("load"):
        button.evaluate("button => { button.click(); setTimeout(() => button.click(), 10); }")
    page.wait_for_load_state("networkidle")


def test_create_invite_join_and_delete(server, page):
    page.goto(server.link)
    page.goto(f"{server.address}/projects/")
    page.get_by_label("Name").fill("Owls")
    click_twice(page, "Create project")
    assert server.api("GET", "projects/?name=Owls")["count"] == 1

    page.get_by_role("link", name="People and settings").click()
    page.get_by_label("Role", exact=True).select_option("owner")
    click_twice(page, "Make a link")
    link = page.locator("#invitation").inner_text()
    page.reload()
    expect(page.locator("#invitation")).to_have_text(link)
    assert server.api("GET", "invitations/")["count"] == 1

    click_twice(page, "Sign out")
    page.goto(link)
    page.get_by_label("Username").fill("student")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    click_twice(page, "Join")
    expect(page.locator("h1")).to_have_text("Owls")

    page.goto(page.url + "delete/")
    click_twice(page, "Delete the project")
    expect(page.get_by_text("The project is deleted.")).to_have_count(1)
