"""The dashboard of a comparison of budgets."""

from frontend.dashboards.budget.charts import CHARTS
from frontend.dashboards.budget.tables import tables
from frontend.dashboards.parts import Dashboard

DASHBOARD = Dashboard(
    CHARTS, tables, "budget/methods.html", lambda findings: ["estimates", "budget"]
)
