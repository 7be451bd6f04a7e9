"""An installation whose administrator is inactive."""

import re

import pytest

from tests.product import MANAGE, Laptop, new_session, wait_for

LOSE_HER = """
from behaviour.projects.models import User
User.objects.create_user("student")
User.objects.filter(username="researcher").update(is_active=False)
"""


@pytest.mark.slow
def test_nobody_elses_account_is_offered_and_there_is_a_way_back(tmp_path):
    server = Laptop(tmp_path)
    server.run("upgrade")
    server.run("token")
    server.shell(LOSE_HER)
    for command in (["link"], ["link", "--password"], ["token"], ["link", "--user", "researcher"]):
        run = server.run(*command)
        assert (run.returncode, run.stdout) == (1, "")
        assert "ethostate administrator" in run.stderr
    assert "add --new" in server.run("administrator", "studnet").stderr
    assert "no active owner: 'My project'" in server.run("administrator", "head", "--new").stdout
    assert "already exists" in server.run("administrator", "head", "--new").stderr

    # Without a link, `start` gives the page at which to type a password.
    def start():
        server.spawn([*MANAGE, "start", "--port", "0"])
        wait_for(lambda: "/sign-in/" in server.log, 60)

    server.start = start
    with server, new_session() as browser:
        assert "'researcher', is inactive" in server.log
        address, port = re.search(r"(http://[\d.]+:(\d+))/sign-in/\n", server.log).groups()
        assert server.run("administrator", "researcher").returncode == 0
        assert "My project" in browser.get(server.run("link", "--port", port).stdout.strip()).text
        assert "student" in browser.get(f"{address}/admin/projects/user/").text
