"""The flight and movement analyses, and applying either to other tracks."""

from analysis.core import citations
from analysis.core.record import Analysis, Outputs
from analysis.models.hidden_states import findings
from analysis.models.hidden_states.spec import ApplySpec, FlightSpec, MovementSpec
from analysis.models.hidden_states.summary import TracksSummary
from analysis.models.hidden_states.tables import TABLES
from tracks.parts import Acceleration, Fixes

_OUTPUTS = Outputs(
    TABLES,
    findings.describe,
    TracksSummary,
    findings.effects,
    "the states",
    opening=findings.opening,
)
_SWITCHING = ("switching_by", "daily_cycle", "own_switching", "dwell")

FLIGHT = Analysis(
    spec=FlightSpec,
    title="Flight modes",
    purpose="sorts each step of a bird into the modes of flight, or of rest, that its track shows",
    accepts=(Fixes,),
    runner="analysis.models.hidden_states.running:run",
    planner="analysis.models.hidden_states.planning:plan_design",
    outputs=_OUTPUTS,
    place=lambda outline: 10 if outline.get("suits_flight") else 30,
    questions=_SWITCHING,
    citations=(*citations.OF_SAMPLING, citations.PIROTTA),
)
MOVEMENT = Analysis(
    spec=MovementSpec,
    title="Movement states",
    purpose="sorts the steps of any animal into states, by their length and their turns",
    accepts=(Fixes,),
    runner="analysis.models.hidden_states.running:run",
    planner="analysis.models.hidden_states.planning:plan_design",
    outputs=_OUTPUTS,
    place=lambda outline: 20,
    questions=("states", *_SWITCHING),
    citations=(*citations.OF_SAMPLING, citations.LANGROCK),
)
# Its result is one of the model that it applies.
APPLY = Analysis(
    spec=ApplySpec,
    title="Applied",
    purpose="gives other data their states by a finished fit",
    accepts=(Fixes, Acceleration),
    runner="analysis.models.states.applying:run",
    outputs=_OUTPUTS,
    place=lambda outline: None,
    earlier="required",
)
