"""The manual's pages, at addresses that end as their files do, so that their links hold."""

import functools
import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

_INSTALLED = Path(__file__).parents[1] / "manual"
# A wheel has the manual inside this package, and a checkout beside it.
_FOLDER = _INSTALLED if _INSTALLED.is_dir() else _INSTALLED.parents[1] / "docs"
_INDEX = "README.md"
_SCROLLS = '<div class="scroll" tabindex="0" role="group" aria-label="A table">'


class Page(NamedTuple):
    """`headings` has each one's text, by its anchor."""

    title: str
    headings: dict[str, str]
    html: SafeString


def _anchored(tokens: Sequence[Token]) -> dict[str, str]:
    """Gives headings the anchors that GitHub does."""
    headings = {}
    for opening, inside in itertools.pairwise(tokens):
        if opening.type == "heading_open":
            anchor = re.sub(r"[^\w-]", "", inside.content.lower().replace(" ", "-"))
            opening.attrSet("id", anchor)
            if opening.tag == "h2":
                headings[anchor] = inside.content.replace("`", "")
    return headings


@functools.cache
def _page(path: Path) -> Page:
    markdown, text = MarkdownIt().enable("table"), path.read_text("utf-8")
    headings = _anchored(tokens := markdown.parse(text))
    html = markdown.renderer.render(tokens, markdown.options, {})
    html = html.replace("<table>", f"{_SCROLLS}<table>").replace("</table>", "</table></div>")
    html = html.replace("<pre>", '<pre tabindex="0">')
    return Page(text.partition("\n")[0].removeprefix("# "), headings, SafeString(html))


def _among(pattern: str, name: str) -> Path:
    for path in _FOLDER.glob(pattern):
        if path.name == name:
            return path
    raise Http404("The manual has no such page.")


@login_not_required
def show_page(request: HttpRequest, name: str = _INDEX) -> HttpResponse:
    return render(request, "frontend/manual.html", {"page": _page(_among("*.md", name))})


@login_not_required
def send_picture(request: HttpRequest, name: str) -> FileResponse:
    return FileResponse(_among("pictures/*.png", f"{name}.png").open("rb"))
