import json
import os
import re
import subprocess
import sys

import pytest

from tests.product import ROOT, ethostate, wait_for
from tests.system.lab import Lab, compose_config

pytestmark = pytest.mark.servers

OUR_SERVICES = ("upgrade", "web", "readings", "fits")


def variables_in_the_manual():
    rows = re.findall(r"^\| (`[A-Z].*?) \|", (ROOT / "docs/server.md").read_text(), re.M)
    return re.findall(r"`([A-Z_]+)`", " ".join(rows))


def test_compose_accepts_the_file_and_it_exposes_only_the_web_on_loopback():
    services = json.loads(compose_config())["services"]
    ports = [(name, it["host_ip"]) for name in services for it in services[name].get("ports", [])]
    assert ports == [("web", "127.0.0.1")]
    settings = [name for service in services.values() for name in service.get("environment", {})]
    assert not [name for name in settings if name.endswith(("PASSWORD", "KEY"))]
    assert "\nUSER ethostate\n" in (ROOT / "Dockerfile").read_text()


def test_every_setting_in_the_manual_reaches_every_service_from_dotenv():
    chosen = {name: f"/my/{name.lower()}" for name in variables_in_the_manual()}
    assert {"DATABASE_URL", "REDIS_URL", "ETHOSTATE_DATA", "EMAIL_FROM"} < set(chosen)
    dotenv = "".join(f"{name}={value}\n" for name, value in chosen.items())
    services = json.loads(compose_config(dotenv))["services"]
    for name in OUR_SERVICES:
        settings = services[name]["environment"]
        mounted = {volume["target"]: volume["source"] for volume in services[name]["volumes"]}
        assert settings | {"ETHOSTATE_DATA": mounted[settings["ETHOSTATE_DATA"]]} == chosen


def test_without_dotenv_it_keeps_to_its_own_database_broker_and_volume():
    anothers = {"DATABASE_URL": "postgres://shop@127.0.0.1/shop", "REDIS_URL": "redis://127.0.0.1"}
    services = json.loads(compose_config(**anothers))["services"]
    for name in OUR_SERVICES:
        settings, data = services[name]["environment"], services[name]["volumes"][0]
        assert settings["DATABASE_URL"] == "postgres://ethostate@postgres:5432/ethostate"
        assert settings["REDIS_URL"] == "redis://redis:6379/0"
        assert (data["type"], data["source"], data["target"]) == ("volume", "data", "/data")


@pytest.mark.parametrize(("user", "password"), [("lab:mine", "mine"), ("lab", "generated")])
def test_the_password_file_serves_only_an_address_without_a_password(tmp_path, user, password):
    (tmp_path / "password").write_text("generated\n")
    environment = os.environ | {
        "DATABASE_URL": f"postgres://{user}@127.0.0.1/lab",
        "DATABASE_PASSWORD_FILE": str(tmp_path / "password"),
    }
    code = "from behaviour.settings import DATABASES; print(DATABASES['default']['PASSWORD'])"
    line = [sys.executable, "-c", code]
    assert subprocess.check_output(line, cwd=ROOT, env=environment, text=True).strip() == password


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
