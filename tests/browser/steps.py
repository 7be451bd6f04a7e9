"""What a person does on the pages."""

from playwright.sync_api import expect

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
    expect(page.locator(".plot[aria-busy=true]")).to_have_count(0, timeout=60_000)
    expect(page.get_by_role("alert")).to_have_count(0)
    return page.locator(".chart:has(.main-svg)").evaluate_all("all => all.map(each => each.id)")


def coloured_pixels_in_3d(page):
    return page.evaluate(_COUNT_COLOURED_PIXELS)


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=name, exact=True).click()
    started.value.save_as(folder / name)
    return folder / name
