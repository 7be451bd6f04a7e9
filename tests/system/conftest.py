import json

import pytest

from tests.product import Laptop
from tests.system.lab import Lab

_SET_UPS = [
    pytest.param(kind, marks=pytest.mark.xdist_group(kind.__name__)) for kind in (Laptop, Lab)
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if (
            item.get_closest_marker("thorough_on_a_laptop")
            and Laptop in item.callspec.params.values()
        ):
            item.add_marker("thorough")


@pytest.fixture(scope="session", params=_SET_UPS)
def set_up(request):
    return request.param


@pytest.fixture(scope="session")
def server(set_up, tmp_path_factory):
    with set_up(
        tmp_path_factory.mktemp("server"), environment={"ETHOSTATE_LEASE_S": "5"}
    ) as running:
        yield running


@pytest.fixture(scope="session")
def tiny_file(tmp_path_factory):
    """Two behaviours in turn, which make the quickest of real fits."""
    rows = [f"a,{n * 10 + n * n % 7},{('rest', 'walk')[n % 2]}" for n in range(60)]
    (path := tmp_path_factory.mktemp("tiny") / "tiny.csv").write_text(
        "\n".join(["animal,time,behaviour", *rows])
    )
    return path


@pytest.fixture(scope="session")
def tiny(server, tiny_file):
    return server.upload(tiny_file)


@pytest.fixture(scope="session")
def assemble(server, tiny):
    """Gives each role's credentials, and the ids of some projects' contents: all alike, all new."""
    fit = server.await_status(server.submit(tiny), "done")
    code = "from tests.system.cast import assemble; assemble({!r}, {})"
    return lambda stages: json.loads(server.shell(code.format(fit["id"], stages)))
