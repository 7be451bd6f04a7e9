"""The survival analysis."""

from analysis.core import citations
from analysis.core.record import Analysis, Outputs
from analysis.models.survival import findings
from analysis.models.survival.spec import SurvivalSpec
from analysis.models.survival.summary import SurvivalSummary
from analysis.models.survival.tables import TABLES
from tracks.parts import Acceleration, Bouts, Fixes

SURVIVAL = Analysis(
    spec=SurvivalSpec,
    title="Stays and sequences",
    purpose="models how long each behaviour lasts, and what follows it",
    accepts=(Bouts, Fixes, Acceleration),
    runner="analysis.models.survival.running:run",
    planner="analysis.models.survival.preview:plan_design",
    outputs=Outputs(
        TABLES, findings.describe, SurvivalSummary, findings.effects, "stays and of where they lead"
    ),
    # Scans have no durations, and acceleration has no states until a classifier gives them.
    place=lambda outline: (
        None if outline["layout"] == "scans" or outline["kind"] == Acceleration.kind else 40
    ),
    questions=("treatment", "grouped_by", "memory"),
    citations=(*citations.OF_SAMPLING, citations.GYGAX),
    earlier="optional",
)
