"""The dashboard of where the animals were."""

from frontend.dashboards.parts import Dashboard
from frontend.dashboards.path.charts import CHARTS
from frontend.dashboards.path.tables import tables

DASHBOARD = Dashboard(CHARTS, tables, "path/methods.html", lambda findings: ["map"])
