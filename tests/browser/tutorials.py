"""The manual's tutorials, step by step, with what each says that its reader will find.

`seen(name)` is called wherever the manual has a picture. It may be given the part to show.
"""

from playwright.sync_api import expect

from tests.browser.steps import ask, charts_in_view, field, fit, open_section, press, tick


def _open_example(page, button):
    press(page, "button", button)
    page.get_by_role("heading", name="Choose a question").wait_for()


def _finds(page, *sentences):
    page.locator(".findings").wait_for(timeout=600_000)
    for sentence in sentences:
        expect(page.locator(".findings")).to_contain_text(sentence, timeout=15_000)


def flight(page, seen):
    seen("project")
    _open_example(page, "Example GPS tracks")
    seen("flight-check")
    ask(page, "How do they fly?")
    seen("flight-question", page.locator("section:has(.questions)"))
    fit(page)
    _finds(page, "The most time went to")
    seen("flight")
    open_section(page, "Tracks")
    charts_in_view(page)
    page.get_by_label("The moment").fill("0.4")
    expect(page.locator("#map .marks circle")).to_be_visible()
    seen("flight-tracks", page.locator("#section-tracks"))
    open_section(page, "Use of time")
    seen("flight-budget", page.locator("#budget"))


def ethogram(page, seen):
    _open_example(page, "Example ethogram")
    seen("ethogram-check")
    press(page, "link", "explore them")
    charts_in_view(page)
    press(page, "link", "Go back to fit a model")
    ask(page, "How long does each behaviour last")
    tick(page, "What is the treatment?", "diet")
    expect(page.locator("#plan")).to_contain_text("3 replicates of each", timeout=30_000)
    seen("ethogram-question", page.locator("section:has(.questions)"))
    fit(page)
    _finds(page, "Stays in litter are longer where diet is scatter")
    expect(page.locator("#stays_by option:checked")).to_have_text("litter")
    seen("ethogram")
    open_section(page, "Stays")
    seen("ethogram-curves", page.locator("#survival"))
    press(page, "link", "Simulated hens")
    ask(page, "Did the treatment change anything?")
    tick(page, "What is the treatment?", "diet")
    press(page, "button", "Fit")
    _finds(page, "For litter")
    seen("ethogram-compare")


def foraging(page, seen):
    _open_example(page, "Example colony")
    press(page, "button", "Find homes and trips")
    expect(page.locator("#homes")).to_contain_text("its track", timeout=60_000)
    seen("foraging-check")
    field(page, "Keep time away only").check()
    press(page, "button", "Read again")
    page.get_by_text("Dropped:").wait_for()
    ask(page, "Where do they forage?")
    tick(page, "Also give budgets by", "sex")
    fit(page)
    _finds(page, "10 animals made 30 trips", "reach is", "The tracks wind in state 2")
    open_section(page, "Go further")
    for state, name in enumerate(["sitting", "searching", "travelling"], 1):
        page.get_by_role("textbox", name=f"state {state}").fill(name)
    press(page, "button", "Use these names")
    _finds(page, "searching")
    seen("foraging")
    open_section(page, "Places")
    page.locator("#ranges select").select_option(label="searching, by sex")
    seen("foraging-sexes", page.locator("#ranges"))


def wind_farm(page, seen):
    _open_example(page, "Example wind farm")
    ask(page, "How much do they fly at rotor height?")
    expect(page.get_by_label("Height band")).to_have_value("30-180")
    fit(page)
    _finds(page, "at 30-180 m above the ground", "Inner Bank")
    seen("wind-farm")
    open_section(page, "Places")
    seen("wind-farm-heights", page.locator("#heights"))
    open_section(page, "Go further")
    field(page, "Height band").fill("40-190")
    press(page, "button", "Count again")
    _finds(page, "at 40-190 m above the ground")


def classifier(page, seen):
    _open_example(page, "Example labels")
    ask(page, "Can my labels tell the rest?")
    press(page, "button", "Fit")
    _finds(page, "the classifier is right for")
    seen("classifier")
    open_section(page, "Against labels")
    seen("classifier-signals", page.locator("#signals"))
    open_section(page, "Go further")
    press(page, "link", "Label more")
    expect(page.locator("#desk")).to_have_attribute("aria-busy", "false", timeout=60_000)
    seen("classifier-labelling")


def argos(page, seen):
    _open_example(page, "Example Argos")
    ask(page, "Where were they")
    fit(page)
    _finds(page, "Of 4 animals")
    seen("argos")
    open_section(page, "Tracks")
    seen("argos-speeds", page.locator("#speeds"))
    press(page, "link", "Simulated seals")
    ask(page, "What are they doing?")
    fit(page)
    _finds(page, "The most time went to")
    seen("argos-states")


# By their pages in the manual.
TUTORIALS = {
    "gps-tutorial.md": flight,
    "ethogram-tutorial.md": ethogram,
    "foraging-tutorial.md": foraging,
    "wind-farm-tutorial.md": wind_farm,
    "classifier-tutorial.md": classifier,
    "argos-tutorial.md": argos,
}
