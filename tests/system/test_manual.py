"""The manual's commands and examples, run as written.

A block is left out if the comment before it says what it needs, or which other test runs it.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.product import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
PROGRAMS = {"sh": ["bash", "-e"], "python": [sys.executable]}


def blocks(page):
    found = re.findall(r"(<!-- [^\n]* -->\n)?```(sh|python)\n(.*?)```", page.read_text(), re.S)
    return [(language, code) for excuse, language, code in found if not excuse]


@pytest.mark.packaging
@pytest.mark.thorough
@pytest.mark.parametrize(
    "page", [page for page in sorted(PAGES) if blocks(page)], ids=lambda it: it.name
)
def test_a_pages_commands_run_in_turn(page, tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "ETHOSTATE_DATA": str(tmp_path / "data"),
    }
    if page.name == "server.md":
        subprocess.run(["ethostate", "upgrade"], env=environment, check=True)
    for language, code in blocks(page):
        run = subprocess.run(
            PROGRAMS[language],
            input=code,
            cwd=tmp_path,
            env=environment,
            text=True,
            capture_output=True,
            check=False,
        )
        assert (run.returncode, run.stderr) == (0, ""), code


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda it: it.name)
def test_a_pages_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w-]", "", it.lower().replace(" ", "-")) for it in headings], (
            anchor
        )
