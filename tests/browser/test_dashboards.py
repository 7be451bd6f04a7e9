"""What a person can do on a dashboard, and take away from it."""

import http.server
import re
import threading
import zipfile

import pytest
from playwright.sync_api import expect

from frontend.figures.style import translucent
from tests.browser.steps import (
    assert_accessible,
    charts_in_view,
    coloured_pixels_in_3d,
    download,
    drawn_charts,
    fit,
    open_section,
    plotted,
    press,
    tick,
)
from tests.product import ROOT, Laptop, ethostate

pytestmark = pytest.mark.browser


def drag_across(page, plot, start, end):
    plot.scroll_into_view_if_needed()
    box = plot.locator(".nsewdrag").bounding_box()
    page.mouse.move(box["x"] + start[0] * box["width"], box["y"] + start[1] * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + end[0] * box["width"], box["y"] + end[1] * box["height"], steps=5)
    with page.expect_navigation():
        page.mouse.up()


def test_linked_views_and_downloads(server, page, tmp_path):
    page.goto(server.link)
    press(page, "button", "Example GPS tracks")
    charts = fit(page)
    for part in (".findings li", "#verdict", "#suits", "#track_3d .plot"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=1)
    open_section(page, "Tracks")
    charts_in_view(page)
    assert (first := coloured_pixels_in_3d(page)) > 500

    height = plotted(page, "track_3d", "plot.layout.scene.aspectratio.z")
    page.get_by_role("slider", name="Heights are").press("Home")
    expect(page.locator("output")).to_have_text("true to scale")
    sides = (
        "['x', 'z'].map(it => (s => s.aspectratio[it] / "
        "(s[it + 'axis'].range[1] - s[it + 'axis'].range[0]))(plot.layout.scene))"
    )
    for_a_km, for_a_metre = plotted(page, "track_3d", sides)
    assert for_a_km == pytest.approx(1000 * for_a_metre, rel=0.06)
    assert plotted(page, "track_3d", "plot.layout.scene.aspectratio.z") < height
    page.get_by_label("Fade doubtful steps").check()
    assert plotted(page, "track_3d", "plot.data.some(trace => trace.opacity === 0.15)")

    page.get_by_label("The stretch to play").select_option(index=1)
    stretch = page.locator("#player option:checked").text_content()
    for chart in ("track_3d", "profile"):
        expect(page.locator(f"#{chart} option:checked")).to_have_text(stretch)
    charts_in_view(page)
    press(page, "button", "Play")
    expect(page.get_by_label("The moment")).not_to_have_value("0")
    press(page, "button", "Pause")
    page.get_by_label("The moment").fill("0.5")
    for chart in ("map", "profile", "timeline"):
        dot, frame = (page.locator(f"#{chart} .marks {it}").bounding_box() for it in ("circle", ""))
        assert frame["x"] < dot["x"] + 7 < frame["x"] + frame["width"]
        assert frame["y"] < dot["y"] + 7 < frame["y"] + frame["height"]
    assert plotted(page, "track_3d", "plot.data.at(-1).x.length") == 1
    page.locator("#player").get_by_label("gliding").uncheck()
    shown = "plot._fullData.filter(it => it.visible === true).map(it => it.name)"
    for chart in ("map", "track_3d", "profile", "timeline"):
        assert "gliding" not in plotted(page, chart, shown)
    page.locator("#player").get_by_label("gliding").check()
    assert "gliding" in plotted(page, "timeline", shown)

    page.locator("#track_3d select").select_option(label="all of bird-02")
    charts_in_view(page)
    assert 300 < coloured_pixels_in_3d(page) != first
    page.reload()
    expect(page.locator("#track_3d option:checked")).to_have_text("all of bird-02")
    charts_in_view(page)

    assert re.fullmatch(r"\d+ km", plotted(page, "map", "plot.layout.annotations[0].text"))
    points = (
        "plot._fullData.reduce((sum, trace) => sum + (trace.showlegend ? trace.x.length : 0), 0)"
    )
    everything = plotted(page, "map", points)
    drag_across(page, page.locator("#timeline"), (0.01, 0.01), (0.2, 0.18))
    assert "animal=bird-01" in page.url
    charts_in_view(page)
    assert 0 < plotted(page, "map", points) < everything / 6
    expect(page.locator("#track_3d option:checked")).to_have_text("all of bird-01")
    assert coloured_pixels_in_3d(page) > 300
    press(page, "link", "Show all")
    charts_in_view(page)

    assert download(page.locator("#track_3d"), "PNG", tmp_path).stat().st_size > 50_000
    open_section(page, "Use of time")
    charts_in_view(page)
    drawing = download(page.locator("#budget"), "SVG", tmp_path).read_text()
    assert ("Activity budget" in drawing, 'width="680"' in drawing) == (True, True)
    page.locator("#budget").get_by_label("One column wide").check()
    assert 'width="321"' in download(page.locator("#budget"), "SVG", tmp_path).read_text()
    assert download(page.locator("#budget"), "its data", tmp_path).name == "budget.csv"
    archive, report = (
        download(page, it, tmp_path) for it in ("Everything, as a zip", "The report")
    )
    run = ethostate("rerun", archive, "--out", tmp_path / "again")
    assert (run.stderr, "tables are the same" in run.stdout) == ("", True)

    page.get_by_label("Leave out coordinates").check()
    hidden = download(page, "Everything, as a zip", tmp_path / "hidden")
    place = zipfile.ZipFile(archive).read("inputs/0/eagles.csv").splitlines()[1].split(b",")[3][:8]
    for path, found in [(archive, True), (hidden, False)]:
        with zipfile.ZipFile(path) as contents:
            assert any(place in contents.read(it) for it in contents.namelist()) == found
            assert (b'id="map"' in contents.read("results/report.html")) == found

    page.context.set_offline(True)
    page.goto(report.as_uri())
    assert set(drawn_charts(page)) == set(charts)
    assert coloured_pixels_in_3d(page) > 500
    expect(page.locator("#methods")).to_contain_text("Pirotta, E.")


@pytest.mark.thorough
def test_exploring_copying_and_comparing_fits(server, page):
    page.goto(server.link)
    press(page, "button", "Example ethogram")
    press(page, "link", "explore them")
    assert set(drawn_charts(page)) == {
        "timeline",
        "budget",
        "budget_by",
        "transitions",
        "actogram",
        "pauses",
    }
    assert_accessible(page)
    colours = "Object.fromEntries(plot.data.map(trace => [trace.name, trace.marker.color]))"
    explored = plotted(page, "timeline", colours)
    press(page, "link", "Go back to fit a model")
    fit(page)
    fitted = plotted(page, "budget_by", colours)
    assert {state: translucent(it, 0.99) for state, it in fitted.items()} == explored
    assert_accessible(page)
    open_section(page, "Go further")
    page.get_by_label("Name", exact=True).fill("Plain")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Plain")

    open_section(page, "Go further")
    press(page, "link", "Copy with a change")
    tick(page, "What is the treatment?", "diet")
    expect(page.locator("#plan")).to_contain_text("3 replicates of each", timeout=30_000)
    assert "stays_by" in fit(page)
    expect(page.locator(".findings")).to_contain_text(
        "Stays in litter are longer where diet is scatter"
    )
    expect(page.locator("#suits")).to_contain_text("Suits the data")
    open_section(page, "Use of time")
    page.get_by_label("Group", exact=True).select_option("diet=scatter")
    press(page, "button", "Show")
    expect(page.locator("#survival option:checked")).to_have_text("the population at diet=scatter")
    open_section(page, "Go further")
    press(page, "link", "Copy with a change")
    expect(
        page.get_by_role("group", name="What is the treatment?").get_by_label("diet")
    ).to_be_checked()
    page.go_back()
    press(page, "button", "Set side by side")
    expect(page.get_by_role("row", name="What is the treatment? diet")).to_be_visible()
    assert {"left-survival", "right-survival"} < set(drawn_charts(page))
    assert_accessible(page)

    [project] = server.api("GET", "projects/")["results"]
    for path in (
        "",
        "projects/",
        f"projects/{project['id']}/people/",
        f"projects/{project['id']}/delete/",
        "health/",
        "account/",
        "tokens/",
        "sign-in/",
    ):
        page.goto(f"{server.address}/{path}")
        assert_accessible(page)


def test_outside_tiles_are_asked_for_only_after_a_tick(page, tmp_path, example_files):
    asked = []

    class Tiles(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(200)
            self.send_header("Access-Control-Allow-Origin", "*")
            self.end_headers()
            self.wfile.write((ROOT / "docs/pictures/flight.png").read_bytes())

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as tiles:
        threading.Thread(target=tiles.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{tiles.server_port}/{{z}}/{{x}}/{{y}}.png"
        with Laptop(tmp_path, environment={"ETHOSTATE_TILES_URL": url}) as server:
            submitted = server.submit(
                server.upload(example_files / "eagles.csv"),
                model="movement",
                states=2,
                sampling_limit_s=1,
            )
            page.goto(server.link)
            page.goto(f"{server.address}/fits/{server.await_status(submitted, 'done')['id']}/")
            drawn_charts(page)
            assert asked == []
            open_section(page, "Tracks")
            page.get_by_label("outside tiles").check()
            with page.expect_navigation():
                press(page, "button", "Show")
            drawn_charts(page)
        tiles.shutdown()
    # The birds are near 78 W, 40.5 N.
    assert any(re.fullmatch(r"/(7/36/48|6/18/24)\.png", path) for path in asked), asked


def test_a_file_can_be_dropped_anywhere(server, page):
    page.goto(server.link)
    files = page.evaluate_handle(
        """text => {
          const dragged = new DataTransfer();
          dragged.items.add(new File([text], "dropped.csv"));
          return dragged;
        }""",
        "animal,time,behaviour\nx,0,rest\nx,4,walk\nx,9,rest\n",
    )
    for event in ("dragover", "drop"):
        page.get_by_role("heading", level=1).dispatch_event(event, {"dataTransfer": files})
    expect(page.get_by_role("heading", name="Ethogram of 1 animal")).to_be_visible(timeout=60_000)
