"""The API against its own schema, and against the manual's examples."""

import re
import shutil
import subprocess
import sys

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.product import ROOT, new_session

pytestmark = pytest.mark.servers
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


def aim(case, ids):
    """Random ids find nothing, and so would try only the refusals."""
    kind = case.path.split("/")[3].removesuffix("s")
    real = {"id": ids.get(kind), "upload_id": ids["upload"], "name": "budget"}
    case.path_parameters = {name: real[name] for name in case.path_parameters or {}}
    if isinstance(case.body, dict):
        case.body |= {name: ids[name] for name in ("project", "dataset") if name in case.body}


@pytest.mark.thorough_on_a_laptop
def test_schemathesis_finds_no_crash_and_no_mismatch(server, assemble):
    schema = schemathesis.openapi.from_dict(server.api("GET", "schema/"))
    operations = [each.ok() for each in schema.get_all_operations()]
    people, stages = assemble(len(operations))
    session, succeeded = new_session(), set()
    headers = {"Authorization": f"Bearer {people['owner']['token']}"}

    def try_out(operation, ids):
        cases = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @settings(max_examples=25, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
        @given(strategies.one_of(cases), strategies.sampled_from([True, True, False]))
        def call(case, aimed):
            case.headers = case.cookies = {}
            if aimed:
                aim(case, ids)
            response = case.call_and_validate(server.address, session, headers, checks=CHECKS)
            if response.status_code < 300:
                succeeded.add(operation.label)

        call()
        session.delete(f"{server.address}/api/v1/projects/{ids['project']}/", headers=headers)

    for operation, ids in zip(operations, stages, strict=True):
        try_out(operation, ids)
    assert len(succeeded) >= 0.8 * len(operations) >= 24


@pytest.mark.parametrize(
    ("language", "program"), [("sh", ["bash", "-e"]), ("python", [sys.executable])]
)
@pytest.mark.thorough_on_a_laptop
def test_the_manuals_example_runs_as_written(server, example_files, tmp_path, language, program):
    [script] = re.findall(f"```{language}\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)
    shutil.copy(example_files / "hens.csv", tmp_path)
    given = {
        "ETHOSTATE_URL": server.address,
        "ETHOSTATE_TOKEN": server.token,
        "no_proxy": "127.0.0.1",
    }
    run = subprocess.run(
        program,
        input=script,
        cwd=tmp_path,
        env=server.environment | given,
        text=True,
        capture_output=True,
        check=False,
    )
    assert (run.stdout, run.stderr) == ("converged\n", "")
    assert (tmp_path / "transitions.csv").read_text().startswith("from,to,probability")
