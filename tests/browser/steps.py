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


def drawn_charts(page):
    page.wait_for_load_state()
    for plot in page.locator(".plot").all():
        plot.scroll_into_view_if_needed()
        expect(plot).to_have_attribute("aria-busy", "false", timeout=60_000)
    expect(page.get_by_role("alert")).to_have_count(0)
    return page.locator(".chart:has(.main-svg)").evaluate_all("all => all.map(each => each.id)")


def coloured_pixels_in_3d(page):
    return page.evaluate(_COUNT_COLOURED_PIXELS)


def download(within, name, folder):
    """`name` is that of a link or a button."""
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
