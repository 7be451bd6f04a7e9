"""Whatever goes wrong, an accepted fit ends exactly once, with whole files and no stray process."""

import contextlib
import itertools
import re
import sqlite3
import time

import psutil
import pytest
import redis

from tests.product import MANAGE, descendants, is_alive, wait_for
from tests.system.lab import Lab

pytestmark = pytest.mark.servers
_seeds = itertools.count()


def submit(server, dataset, sampling_limit_s=0.1):
    return server.submit(dataset, seed=next(_seeds), sampling_limit_s=sampling_limit_s)


def running(server, dataset, **spec):
    """A fit, with the process that works on it and that one's worker."""
    server.end_the_waiting_child()
    fit = submit(server, dataset, **spec)
    [child] = wait_for(server.fitting)
    return fit, child, child.parent()


def assert_ended_once(server, fit, *statuses):
    fit = server.await_status(fit, *statuses)
    assert_tidy(server)
    done = fit["status"] == "done"
    assert len(list(server.data.glob(f"files/fits/{fit['id']}/*"))) == done
    assert server.log.count(f"Fit {fit['id']} done") <= done
    if done:
        assert server.api("GET", fit["tables"]["transitions"])["count"] == 2
    assert server.api("GET", fit["url"]) == fit
    return fit


def assert_tidy(server):
    wait_for(lambda: not any(server.data.glob("scratch/*")), 30)
    assert not server.fitting()


def starts(server, fit):
    return server.log.count(f"Fit {fit['id']} started")


@pytest.fixture(autouse=True)
def files_stay_whole(server):
    yield
    assert "are whole" in server.run("verify").stdout


@pytest.fixture
def lab(server):
    if not isinstance(server, Lab):
        pytest.skip("a laptop has neither Redis nor PostgreSQL")
    return server


@contextlib.contextmanager
def second_worker(server):
    worker = server.spawn([*MANAGE, "worker", "fits"])
    wait_for(lambda: f"({worker.pid})" in str(server.api("GET", "health/")))
    try:
        yield
    finally:
        worker.kill()
        worker.wait()


def test_killing_the_fit(server, tiny):
    fit, child, _ = running(server, tiny)
    child.kill()
    assert "Try again" in assert_ended_once(server, fit, "errored")["message"]


def test_killing_the_worker_mid_fit(server, tiny):
    fit, child, worker = running(server, tiny)
    worker.kill()
    wait_for(lambda: not is_alive(child), 10)
    server.revive()
    assert_ended_once(server, fit, "done")
    assert starts(server, fit) == 2


def test_killing_the_worker_mid_save(server, tiny):
    fit, _, worker = running(server, tiny, sampling_limit_s=60)
    wait_for(lambda: server.api("GET", fit["url"])["stage"].startswith(("Warm", "Sampl", "Summ")))
    with server.holding_results():
        wait_for(lambda: any(server.data.glob(f"files/fits/{fit['id']}/*/posterior.nc")))
        worker.kill()
        wait_for(lambda: not is_alive(worker))
    server.revive()
    assert_ended_once(server, fit, "done")
    assert starts(server, fit) == 2


def test_freezing_a_worker_past_its_lease(server, tiny):
    fit, _, worker = running(server, tiny)
    with server.holding_results():
        worker.suspend()
    with second_worker(server):
        finished = server.await_status(fit, "done")
        worker.resume()
        wait_for(lambda: re.search(f"Fit {fit['id']} (withdrawn|errored)", server.log))
        assert assert_ended_once(server, fit, "done") == finished


def test_a_message_delivered_three_times(server, tiny):
    with second_worker(server):
        fit = submit(server, tiny)
        server.shell(
            "from behaviour.celery import app\nfor _ in 1, 2: app.send_task('fits', queue='fits')"
        )
        assert_ended_once(server, fit, "done")
    assert starts(server, fit) == 1


def test_redis_down_at_submission(lab, tiny):
    lab.stop("redis")
    began, fit = time.monotonic(), submit(lab, tiny)
    assert (fit["status"], time.monotonic() - began < 5) == ("queued", True)
    assert "broker cannot be reached" in str(lab.api("GET", "health/")["faults"])
    lab.revive()
    assert_ended_once(lab, fit, "done")


def test_redis_emptied(lab, tiny):
    first, *_ = running(lab, tiny)
    second, broker = submit(lab, tiny), redis.from_url(lab.environment["REDIS_URL"])
    assert broker.llen("fits")
    broker.flushall()
    lab.await_status(second, "done")
    for fit in (first, second):
        assert_ended_once(lab, fit, "done")


def test_postgresql_restarted(lab, tiny):
    fit, *_ = running(lab, tiny)
    lab.postgres("stop")
    assert not lab.healthy("web")
    lab.postgres("start")
    assert_ended_once(lab, fit, "done")


@contextlib.contextmanager
def full_disk(processes):
    """No file of theirs can grow past a kilobyte. A real full disk needs the right to mount one."""
    for process in processes:
        process.rlimit(psutil.RLIMIT_FSIZE, (1000, psutil.RLIM_INFINITY))
    try:
        yield
    finally:
        # Children that they started meanwhile have inherited the limit.
        children = [child for process in processes for child in descendants(process)]
        for process in filter(is_alive, [*processes, *children]):
            process.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)


def test_a_full_disk_while_saving(server, tiny):
    fit, child, worker = running(server, tiny)
    with full_disk([worker]):
        wait_for(lambda: not is_alive(child))
        time.sleep(2)
        assert server.api("GET", fit["url"])["status"] != "done"
    # Where the database is on that disk too, the failure cannot be noted, and the fit runs again.
    fit = assert_ended_once(server, fit, "errored", "done")
    assert_ended_once(server, server.submit(tiny, **fit["spec"]), "done")


def test_a_full_disk_while_uploading(server, tiny):
    before = set(server.data.glob("files/uploads/*/*"))
    upload = {"data": {"project": tiny["project"]}, "files": {"file": ("big.csv", "a,b\n" * 9000)}}
    with contextlib.ExitStack() as stack:
        # SQLite needs room to open a database that nobody has open, and it is the files' turn here.
        for path in server.data.glob("ethostate.sqlite3"):
            database = stack.enter_context(contextlib.closing(sqlite3.connect(path, timeout=30)))
            database.execute("SELECT * FROM sqlite_master").fetchall()
        stack.enter_context(
            full_disk(server.processes("behaviour.wsgi") + server.processes("start"))
        )
        response = server.session.post(f"{server.address}/api/v1/datasets/", **upload)
    assert (response.status_code, "could not store" in response.text) == (400, True)
    assert set(server.data.glob("files/uploads/*/*")) == before


def test_the_time_limit(set_up, tmp_path, tiny_file):
    with set_up(tmp_path, environment={"ETHOSTATE_FIT_LIMIT_S": "0.3"}) as server:
        server.end_the_waiting_child()
        fit = submit(server, server.upload(tiny_file))
        assert "at its limit" in assert_ended_once(server, fit, "failed")["message"]


def test_cancelling_while_running(server, tiny):
    fit, child, _ = running(server, tiny)
    server.api("POST", fit["url"] + "cancel/")
    wait_for(lambda: not is_alive(child), 3)
    assert_ended_once(server, fit, "cancelled")


def test_deleting_while_running(server, tiny_file, tmp_path):
    (copy := tmp_path / "doomed.csv").write_bytes(tiny_file.read_bytes())
    fit, child, _ = running(server, dataset := server.upload(copy))
    server.api("DELETE", dataset["url"])
    wait_for(lambda: not is_alive(child), 3)
    assert_tidy(server)
    assert server.session.get(fit["url"]).status_code == 404
    assert not [
        *server.data.glob(f"files/*/{fit['id']}"),
        *server.data.glob(f"files/*/{dataset['id']}"),
    ]


@pytest.mark.thorough
def test_two_workers_share_twenty_fits(server, tiny):
    with second_worker(server):
        fits, parents = [submit(server, tiny) for _ in range(20)], set()
        while any(server.api("GET", f"fits/?status={it}")["count"] for it in ("queued", "running")):
            with contextlib.suppress(psutil.NoSuchProcess):
                parents |= {child.ppid() for child in server.fitting()}
            time.sleep(1)
        for fit in fits:
            assert_ended_once(server, fit, "done")
    assert (len(parents), {starts(server, fit) for fit in fits}) == (2, {1})
