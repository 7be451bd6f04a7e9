"""The dashboard of a survival analysis."""

from frontend.dashboards.parts import Dashboard
from frontend.dashboards.survival.charts import CHARTS
from frontend.dashboards.survival.estimates import leads
from frontend.dashboards.survival.tables import tables

DASHBOARD = Dashboard(CHARTS, tables, "survival/methods.html", leads)
