"""What a person does on the pages."""

from playwright.sync_api import expect

from tests.product import ROOT

_COUNT_COLOURED_PIXELS = """async () => {
  const image = new Image();
  image.src = await Plotly.toImage(document.querySelector("#track_3d .plot"), {format: "png"});
  await image.decode();
  const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
  canvas.drawImage(image, 0, 0);
  const above_legend = canvas.getImageData(0, 0, image.width, 0.8 * image.height).data;
  let coloured = 0;
  for (let at = 0; at < above_legend.length; at += 4)
    coloured += Math.abs(above_legend[at] - above_legend[at + 2]) > 100;
  return coloured;
}"""


def upload(page, path):
    page.get_by_label("GPS tracks or an ethogram").set_input_files(path)
    page.get_by_role("button", name="Upload").click()


def fit(page, button="Fit"):
    page.get_by_role("button", name=button, exact=True).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.locator("#verdict, .notice.error:visible").first.wait_for(timeout=600_000)
    expect(page.locator("#verdict")).to_contain_text("Verdict: converged")
    return drawn_charts(page)


def press(page, role, name):
    page.get_by_role(role, name=name, exact=True).click()


def ask(page, question):
    with page.expect_navigation():
        page.get_by_role("navigation", name="Questions").get_by_role("link", name=question).click()


def open_section(page, name):
    tab = page.locator("#sections").get_by_role("link", name=name, exact=True)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def field(page, label, *, exact=True):
    """After unfolding the group that it is in."""
    found = page.get_by_label(label, exact=exact)
    found.wait_for(state="attached")
    for summary in page.locator("details:not([open])", has=found).locator("> summary").all():
        summary.click()
    return found


def tick(page, question, column):
    page.get_by_role("group", name=question).get_by_label(column, exact=True).check()


def charts_in_view(page):
    """Those of the open section, once they are drawn."""
    page.wait_for_load_state()
    for plot in page.locator(".chart:visible .plot").all():
        plot.scroll_into_view_if_needed()
        expect(plot).to_have_attribute("aria-busy", "false", timeout=60_000)
    expect(page.get_by_role("alert")).to_have_count(0)
    drawn = page.locator(".chart:visible:has(.main-svg)")
    return drawn.evaluate_all("all => all.map(each => each.id)")


def sections(page):
    """Opens each in turn, and then the one that was open. A page with none counts as one."""
    page.wait_for_load_state()
    if not (names := page.locator("#sections a").all_text_contents()):
        yield ""
        return
    before = page.locator("#sections [aria-current]").text_content()
    for name in names:
        open_section(page, name)
        yield name
    open_section(page, before)
    charts_in_view(page)


def drawn_charts(page):
    for summary in page.locator(".appendix:not([open]) > summary").all()[::-1]:
        summary.click()
    return list(dict.fromkeys(it for _ in sections(page) for it in charts_in_view(page)))


def plotted(page, chart, expression):
    return page.locator(f"#{chart} .plot").evaluate(f"plot => {expression}")


def coloured_pixels_in_3d(page):
    return page.evaluate(_COUNT_COLOURED_PIXELS)


def download(within, name, folder):
    """`name` is that of a link or a button."""
    if hasattr(within, "goto") and within.locator("#sections").count():
        open_section(within, "Downloads")
        within = within.locator("#downloads")
    with getattr(within, "page", within).expect_download() as started:
        within.get_by_text(name, exact=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def assert_accessible(page):
    """By axe-core, which `.ci/run` fetches."""
    page.evaluate((ROOT / ".venv-axe/node_modules/axe-core/axe.min.js").read_text())
    found = page.evaluate("axe.run().then(results => results.violations)")
    serious = [it for it in found if it["impact"] in ("serious", "critical")]
    assert [(it["id"], [node["html"][:200] for node in it["nodes"][:3]]) for it in serious] == []
