"""The pins, against the systems that the README names and the image. These ask the registry."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distributions

import pytest
from elftools.elf.elffile import ELFFile
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from tests.product import ROOT

pytestmark = pytest.mark.packaging

PYTHONS = ("3.11", "3.12", "3.13")
PROCESSORS = {"x86-64": "x86_64", "ARM64": "aarch64"}

DEBIAN_PACKAGES = {
    r"ld-linux-.*|lib(c|dl|m|pthread|resolv|rt|util)\.so\.\d": "libc6",
    r"libgcc_s\.so\.1": "libgcc-s1",
    r"libstdc\+\+\.so\.6": "libstdc++6",
    r"libz\.so\.1": "zlib1g",
    r"libexpat\.so\.1": "libexpat1",
}
# Every Debian image has these, since apt itself needs them.
IN_THE_BASE = {"libc6", "libgcc-s1", "libstdc++6", "zlib1g"}
# Numba tries these only for parallel loops, and does without them.
OPTIONAL_MODULES = ("numba/np/ufunc/omppool.", "numba/np/ufunc/tbbpool.")


def uv_pip(*arguments, **environment):
    # Unless it is given an interpreter, uv tries to download the Python that it resolves for.
    options = ["--python", sys.executable, "--only-binary", ":all:", "--quiet"]
    line = [sys.executable, "-m", "uv", "pip", *arguments, *options]
    run = subprocess.run(
        line, cwd=ROOT, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, f"{arguments}: {run.stderr}"
    return run.stdout


def versions_of(name, lines, python):
    environment = {"python_version": python, "python_full_version": f"{python}.0"}
    allowed = SpecifierSet()
    for need in map(Requirement, lines):
        if need.name == name and (need.marker is None or need.marker.evaluate(environment)):
            allowed &= need.specifier
    return allowed


def systems_in_the_readme():
    """Each as uv's name for it, and the variables that say its version."""
    table = (ROOT / "README.md").read_text().partition("| Oldest version |\n|---|---|---|\n")[2]
    for row in table.partition("\n\n")[0].splitlines():
        system, processors, oldest = (cell.strip() for cell in row.strip("|").split("|"))
        platform, environment = {
            "Linux": ("manylinux_" + oldest.removeprefix("glibc ").replace(".", "_"), {}),
            "macOS": ("apple-darwin", {"MACOSX_DEPLOYMENT_TARGET": f"{oldest}.0"}),
            "Windows": ("pc-windows-msvc", {}),
        }[system]
        for processor in processors.split(", "):
            yield f"{PROCESSORS[processor]}-{platform}", environment


@pytest.mark.parametrize("python", PYTHONS)
def test_every_pin_has_a_wheel_for_each_system_in_the_readme(python):
    systems = list(systems_in_the_readme())
    assert systems, "The README does not say which processors and versions it means."
    sources = ["pyproject.toml", "requirements.txt", "requirements-dev.txt"]
    for platform, environment in systems:
        target = ["--python-version", python, "--python-platform", platform]
        assert "numba==" in uv_pip("compile", *target, *sources, **environment)


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("name", ["numba", "pymc", "pytensor"])
def test_a_plain_install_is_held_to_the_pinned_minor_version(python, name):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    allowed = versions_of(name, project["dependencies"], python)
    [pin] = versions_of(name, (ROOT / "requirements.txt").read_text().splitlines(), python)
    major, minor, _ = Version(pin.version).release
    offered = [f"{major}.{minor - 1}.99", pin.version, f"{major}.{minor + 1}.0"]
    assert list(allowed.filter(offered)) == [pin.version]


def libraries_needed_by(path):
    with path.open("rb") as file:
        if file.read(4) != b"\x7fELF":
            return []
        segments = ELFFile(file).iter_segments("PT_DYNAMIC")
        return [tag.needed for segment in segments for tag in segment.iter_tags("DT_NEEDED")]


def system_libraries(wheel):
    files = [file for file in wheel.files if not str(file).startswith(OPTIONAL_MODULES)]
    needed = {library for file in files for library in libraries_needed_by(file.locate())}
    return needed - {file.name for file in files}


def debian_package(library):
    for pattern, package in DEBIAN_PACKAGES.items():
        if re.fullmatch(pattern, library):
            return package
    return f"whichever package holds {library}"


@pytest.mark.parametrize(
    "processor", ["x86_64", pytest.param("aarch64", marks=pytest.mark.thorough)]
)
def test_the_image_has_every_library_that_a_wheel_needs(processor, tmp_path):
    dockerfile = (ROOT / "Dockerfile").read_text().replace("\\\n", " ")
    [python] = re.findall(r"^FROM python:(3\.\d+)-slim", dockerfile, re.M)
    installed = " ".join(re.findall(r"^RUN .*apt-get install([^&\n]*)", dockerfile, re.M)).split()
    # The newest wheels that Debian 13's glibc would take.
    target = ["--python-version", python, "--python-platform", f"{processor}-manylinux_2_40"]
    uv_pip("install", *target, "--target", tmp_path / "wheels", "-r", "requirements.txt")
    needs = {
        (wheel.name, debian_package(library))
        for wheel in distributions(path=[str(tmp_path / "wheels")])
        for library in system_libraries(wheel)
    }
    shutil.rmtree(tmp_path / "wheels")
    assert ("numpy", "libc6") in needs
    assert {need for need in needs if need[1] not in {*IN_THE_BASE, *installed}} == set()
