import json
import os

import pytest

from tests.product import ROOT, ethostate, wait_for
from tests.system.lab import Lab, compose_config

pytestmark = pytest.mark.servers


def test_compose_accepts_the_file_and_it_exposes_only_the_web_on_loopback():
    services = json.loads(compose_config())["services"]
    ports = [(name, it["host_ip"]) for name in services for it in services[name].get("ports", [])]
    assert ports == [("web", "127.0.0.1")]
    settings = [name for service in services.values() for name in service.get("environment", {})]
    assert not [name for name in settings if name.endswith(("PASSWORD", "KEY"))]
    assert "\nUSER ethostate\n" in (ROOT / "Dockerfile").read_text()


def test_its_health_checks_pass_and_fail_with_the_services(tmp_path):
    with Lab(tmp_path, environment={"ETHOSTATE_LEASE_S": "4"}) as lab:
        for name in ("postgres", "redis", "web", "readings", "fits"):
            wait_for(lambda name=name: lab.healthy(name), 30)
        assert lab.api("GET", "health/")["database"] == "PostgreSQL"
        for path in ("frontend/style.css", "admin/css/base.css", "plotly/plotly.min.js"):
            assert lab.session.get(f"{lab.address}/static/{path}").ok
        assert (
            lab.shell(
                "from behaviour.projects.models import "
                "User\nprint(User.objects.get().has_usable_password())"
            )
            == "False\n"
        )
        lab.stop("fits")
        wait_for(lambda: not lab.healthy("fits"), 30)
        assert "No worker for fits is alive." in lab.api("GET", "health/")["faults"]


def test_djangos_deployment_check_is_clean_behind_tls(tmp_path):
    environment = os.environ | {
        "ETHOSTATE_URL": "https://lab.example.org",
        "ETHOSTATE_SECRET_KEY": "",
    }
    run = ethostate(
        "check", "--deploy", "--fail-level", "WARNING", "--data", tmp_path, env=environment
    )
    assert (run.returncode, run.stderr) == (0, "")
