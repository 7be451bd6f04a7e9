import os

import pytest
from hypothesis import settings

from analysis.simulation import EXAMPLES
from tests.product import ROOT

pytest_plugins = ["tests.service", "tests.labelled", "tests.three_states"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    # Jobs give way to all else in their session, which must not hold the other worker's tests.
    if hasattr(config, "workerinput") and hasattr(os, "setsid"):
        os.setsid()


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data, which holds other people's files, is absent")
    return folder


@pytest.fixture(scope="session")
def example_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    for name, simulate in EXAMPLES.items():
        simulate().table.to_csv(folder / f"{name}.csv", index=False)
    return folder
