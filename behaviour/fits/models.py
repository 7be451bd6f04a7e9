from typing import ClassVar

import pandas as pd
from django.db import models

from behaviour.datasets.models import Reading
from behaviour.jobs.models import Job
from behaviour.projects.models import Project, User


class FitManager(models.Manager["Fit"]):
    def visible_to(self, user: User) -> models.QuerySet["Fit"]:
        fits = self.filter(reading__dataset__project__in=Project.objects.visible_to(user))
        return fits.select_related("reading__dataset__project")


class Fit(Job):
    """`tables` maps each result table's name to its `columns`, `rows` and whether `in_file`."""

    queue = "fits"

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="fits")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    spec = models.JSONField()
    summary = models.JSONField(null=True)
    tables = models.JSONField(default=dict)

    objects: ClassVar[FitManager] = FitManager()

    def __str__(self) -> str:
        return f"Fit {self.id}"

    @property
    def verdict(self) -> str | None:
        """`converged` or `doubtful`, once there are results."""
        return str(self.summary["verdict"]) if self.summary else None

    def table(self, name: str) -> pd.DataFrame:
        layout = self.tables[name]
        if layout["in_file"]:
            with self.open(f"{name}.parquet") as stream:
                return pd.read_parquet(stream)
        rows = self.rows.filter(table=name).values_list("values", flat=True)
        types = dict(zip(layout["columns"], layout["types"], strict=True))
        return pd.DataFrame(list(rows), columns=layout["columns"]).astype(types)


class ResultRow(models.Model):
    fit = models.ForeignKey(Fit, models.CASCADE, related_name="rows", db_index=False)
    table = models.CharField(max_length=50)
    position = models.PositiveIntegerField()
    values = models.JSONField()

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("fit", "table", "position", name="one_row_a_place")]

    def __str__(self) -> str:
        return f"{self.table} row {self.position}"
