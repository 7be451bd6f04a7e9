import re

import pytest
from django.core.management import get_commands

from analysis.registry import ANALYSES
from behaviour.management.base import flag
from tests.product import ethostate


def test_it_lists_all_our_commands_and_no_others():
    listed = re.findall(r"^  (\w+)  ", ethostate("--help").stdout, re.M)
    ours = {name for name, app in get_commands().items() if app in ("behaviour", "frontend")}
    assert (set(listed), listed[0]) == (ours, "start")
    assert listed.index("inspect") < listed.index("fit") < listed.index("apply")


@pytest.mark.parametrize("model", ["flight", "survival", "path"])
def test_each_fit_has_its_own_options_alone(model):
    options = set(re.findall(r"^  (--[\w-]+)", ethostate("fit", model, "--help").stdout, re.M))
    of_models = {flag(name) for it in ANALYSES.values() for name in it.spec.settings()}
    assert options & of_models == set(map(flag, ANALYSES[model].spec.settings()))
    assert ("--min-bout" in options) == (model == "survival")


def test_fit_alone_lists_the_models():
    listed = re.findall(r"^  (\w+)  ", ethostate("fit", "--help").stdout, re.M)
    assert set(listed) == set(ANALYSES) - {"apply"}
