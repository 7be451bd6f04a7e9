"""The dashboard of a classifier, whether it was trained on these data or is applied to them."""

from frontend.dashboards.classifier.charts import CHARTS, leads
from frontend.dashboards.classifier.tables import tables
from frontend.dashboards.parts import Dashboard

DASHBOARD = Dashboard(CHARTS, tables, "classifier/methods.html", leads)
