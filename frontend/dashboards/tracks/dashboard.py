"""The dashboard of a flight or movement analysis."""

from frontend.dashboards.parts import Dashboard
from frontend.dashboards.tracks.charts import CHARTS, leads
from frontend.dashboards.tracks.tables import tables

DASHBOARD = Dashboard(CHARTS, tables, "tracks/methods.html", leads)
