"""`ethostate start` with its real workers, on SQLite."""

import signal

import psutil
import pytest
import requests

from tests.product import Laptop, descendants, is_alive, wait_for


@pytest.mark.slow
def test_ctrl_c_leaves_no_process_and_a_restart_finishes_the_fit(tmp_path, example_files):
    with Laptop(tmp_path) as server:
        listening = psutil.Process(server.process.pid).net_connections()
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        assert "already running" in server.run("start", "--port", "0").stderr
        fit = server.submit(server.upload(example_files / "hens.csv"))
        wait_for(lambda: server.api("GET", fit["url"])["stage"])
        processes = descendants(server.process)
        assert len(processes) == 5  # Two workers, and a child for each kind of job.
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(10) == 0
        wait_for(lambda: not any(map(is_alive, processes)), seconds=2)
        assert "Traceback" not in server.log

    with Laptop(tmp_path) as server:
        [fit] = server.api("GET", "fits/")["results"]
        assert server.await_status(fit, "done")["verdict"] == "converged"
        with requests.Session() as browser:
            browser.trust_env = False
            assert "hens.csv" in browser.get(server.link).text

        # Even a kill, which allows no tidying up, takes the workers along.
        processes = descendants(server.process)
        server.process.kill()
        wait_for(lambda: not any(map(is_alive, processes)), seconds=5)
