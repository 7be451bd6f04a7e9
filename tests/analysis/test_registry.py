from dataclasses import replace
from typing import Literal

import pydantic
import pytest

from analysis import Spec
from analysis.core.record import Analysis, Outputs
from analysis.core.tables import Table, text
from analysis.registry import ANALYSES, register
from tracks.parts import Bouts
from tracks.settings import setting


def tally(name="tally", **settings):
    fields = {it: (kind, setting("A", "B", kind())) for it, kind in settings.items()}
    spec = pydantic.create_model("Tally", __base__=Spec, model=(Literal[name], name), **fields)
    return Analysis(spec, "Tally", "counts", (Bouts,), "a:b", Outputs((), lambda contents: ()))


BUDGET = Table("budget", "Its own", (text("animal", "Its id"),))


@pytest.mark.parametrize(
    ("analysis", "clash"),
    [
        (tally("budget"), "itself"),
        (tally(window=float), "setting 'window'"),
        (tally(memory=float), "setting 'memory'"),
        (tally(step=float), "setting 'step'"),
        (replace(tally(), outputs=Outputs((BUDGET,), list)), "table 'budget'"),
    ],
)
def test_a_name_that_would_break_something_else_is_refused(analysis, clash):
    before = dict(ANALYSES)
    with pytest.raises(ValueError, match=clash):
        register(analysis)
    assert before == ANALYSES


def test_a_setting_may_share_its_name_with_one_of_the_same_form():
    register(analysis := tally(memory=bool, seed=int))
    assert ANALYSES.pop("tally") is analysis
