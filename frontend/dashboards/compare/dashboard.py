"""The dashboard of a comparison of treatments."""

from frontend.dashboards.compare.charts import CHARTS
from frontend.dashboards.compare.tables import tables
from frontend.dashboards.parts import Dashboard

DASHBOARD = Dashboard(CHARTS, tables, "compare/methods.html", lambda findings: ["means"])
