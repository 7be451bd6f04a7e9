import json
import os

import psutil
import pytest

from behaviour.jobs.child import REFUSED, REQUEST
from behaviour.jobs.standby import Standby
from tests.product import is_alive, wait_for

MODULE = "behaviour.fits.child"


@pytest.fixture
def standby():
    yield (made := Standby())
    for child in filter(None, made._waiting.values()):
        with child:
            child.kill()


def refused(standby, folder):
    """The child that was asked for a model which does not exist, and said so."""
    folder.mkdir()
    (folder / REQUEST).write_text(json.dumps({"spec": {"model": folder.name}}))
    with standby.working(MODULE, folder) as child:
        assert folder.name in json.loads(child.stdout.read())["message"]
        assert child.wait() == REFUSED
    return child


def test_the_waiting_child_does_one_job_and_another_takes_its_place(standby, tmp_path):
    standby.keep(MODULE)
    for name in ("first", "second"):
        waiting = standby._waiting[MODULE]
        assert refused(standby, tmp_path / name) is waiting


def test_a_child_that_died_waiting_costs_no_job(standby, tmp_path):
    standby.keep(MODULE)
    with standby._waiting[MODULE] as dead:
        dead.kill()
    assert refused(standby, tmp_path / "first") is not dead


def test_a_waiting_child_ends_with_its_parent(standby):
    standby.keep(MODULE)
    child = psutil.Process(standby._waiting[MODULE].pid)
    standby._waiting[MODULE].stdin.close()
    wait_for(lambda: not is_alive(child))


def test_a_child_gives_way_to_pages_and_is_spared_ctrl_c(standby):
    standby.keep(MODULE)
    pid = standby._waiting[MODULE].pid
    assert psutil.Process(pid).nice() >= 10
    # Linux weighs priorities only within a session.
    assert os.getsid(pid) == os.getsid(0)
    assert os.getpgid(pid) != os.getpgid(0)
