"""The manual as the product serves it, and the settings' links into it."""

import re

import pytest

from analysis.registry import ANALYSES
from behaviour.management.base import flag
from frontend.forms.manual_places import places_for
from tests.product import ROOT
from tracks import ReadOptions

pytestmark = pytest.mark.django_db
PAGES = sorted(it.name for it in (ROOT / "docs").glob("*.md"))


def test_anyone_can_follow_every_link_from_the_contents(client):
    texts = {name: client.get(f"/manual/{name}").text for name in PAGES}
    assert client.get("/manual/").text == texts["README.md"]
    assert set(re.findall(r'href="([\w-]+\.md)', texts["README.md"])) == set(PAGES) - {"README.md"}
    for name, text in texts.items():
        for page, anchor in re.findall(r'href="([\w-]+\.md)?#([^"]+)"', text):
            assert f'id="{anchor}"' in texts[page or name], (name, anchor)
        for picture in re.findall(r'src="(pictures/[^"]+)"', text):
            assert client.get(f"/manual/{picture}").headers["Content-Type"] == "image/png"


@pytest.mark.parametrize("path", ["nothing.md", "..%2FREADME.md", "*.md", "pictures/nothing.png"])
def test_it_serves_nothing_else(client, path):
    assert client.get(f"/manual/{path}", follow=True).status_code == 404


@pytest.mark.parametrize("model", ["", *ANALYSES])
def test_each_setting_links_to_a_passage_that_names_it(model):
    for name in (ANALYSES[model].spec if model else ReadOptions).settings():
        page, _, anchor = places_for(model)[name].partition("#")
        passages = re.split(r"^#+ (.*)\n", (ROOT / "docs" / page).read_text(), flags=re.M)[1:]
        anchors = [re.sub(r"[^\w-]", "", it.lower().replace(" ", "-")) for it in passages[::2]]
        assert flag(name) in passages[2 * anchors.index(anchor or anchors[0]) + 1], name
