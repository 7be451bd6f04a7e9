"""The comparison of budgets."""

from analysis.core import citations
from analysis.core.record import Analysis, Outputs
from analysis.models.budget.findings import advise, effects
from analysis.models.budget.spec import BudgetSpec
from analysis.models.budget.summary import BudgetSummary
from analysis.models.budget.tables import TABLES
from analysis.sequences.findings import describe_budget
from tracks.parts import Acceleration, Bouts, Fixes

BUDGET = Analysis(
    spec=BudgetSpec,
    title="Compare groups",
    purpose="compares each state's share of the time between treatments, or between animals",
    accepts=(Bouts, Fixes, Acceleration),
    runner="analysis.models.budget.running:run",
    planner="analysis.models.budget.planning:plan_design",
    outputs=Outputs(TABLES, describe_budget, BudgetSummary, effects, "shares of time", advise),
    place=lambda outline: None if outline["kind"] == Acceleration.kind else 50,
    questions=("treatment", "grouped_by", "without"),
    citations=citations.OF_SAMPLING,
    earlier="optional",
)
