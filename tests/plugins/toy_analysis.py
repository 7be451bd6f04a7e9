"""An analysis from outside the packages, which does not sample: each animal's warmest readings."""

from typing import Literal

from analysis import Result, Spec
from analysis.core.record import Analysis, Outputs
from analysis.core.tables import Table, number, text
from analysis.registry import register
from tests.plugins.toy_input import Temperatures
from tracks.settings import setting

FEVERS = Table(
    "fevers",
    "How often each animal was too warm",
    (text("animal", "Its id"), number("share", "Of its readings"), number("peak", "Highest", "°C")),
    shareable=True,
)


class FeverSpec(Spec):
    model: Literal["fever"] = "fever"
    above: float = setting("Too warm above", "In degrees Celsius.", 39.5)


def run(dataset, spec, earlier, report):
    readings = dataset.part(Temperatures).table
    by_animal = readings.assign(share=readings["celsius"] > spec.above).groupby("animal")
    table = by_animal.agg(share=("share", "mean"), peak=("celsius", "max")).reset_index()
    return Result({}, {"fevers": table}, None)


def describe(contents):
    worst = contents.table("fevers").nlargest(1, "share").iloc[0]
    yield f"{worst['animal']} was too warm most often, in {worst['share']:.0%} of its readings."


register(
    Analysis(
        spec=FeverSpec,
        title="Fevers",
        purpose="finds how often each animal was too warm",
        accepts=(Temperatures,),
        runner=f"{__name__}:run",
        outputs=Outputs((FEVERS,), describe),
        questions=("above",),
    )
)
