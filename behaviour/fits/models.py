from datetime import timedelta
from pathlib import Path
from typing import ClassVar, Self

import pandas as pd
from django.core.files.storage import default_storage
from django.db import models
from django.db.models import Count, Max, OuterRef, Subquery
from django.db.models.functions import Now

from analysis.core.geopackages import geopackages_among
from analysis.core.results import MODEL_FILE, Contents, opened_summary
from analysis.core.summaries import Summary
from analysis.registry import ANALYSES, kind_of_fit
from behaviour.datasets.models import Reading
from behaviour.fits.outdated import is_outdated, without_old_defaults
from behaviour.jobs.models import UNFINISHED, Job, Status
from behaviour.projects.models import Project, User
from behaviour.storage import remove_folder
from behaviour.stored_tables import ParquetTable, RowsTable, StoredTable

# While a fit has one of these, submitting it again gives the same fit.
STANDING = (*UNFINISHED, Status.DONE)
# A download or a backup that began before its states were named may still need a fit's old files.
_SUPERSEDED_KEPT_FOR = timedelta(hours=1)


class FitManager(models.Manager["Fit"]):
    def visible_to(self, user: User) -> models.QuerySet["Fit"]:
        fits = self.filter(reading__dataset__project__in=Project.objects.visible_to(user))
        return fits.select_related("reading__dataset__project", "created_by").defer(
            "reading__summary", "reading__preview"
        )


class Fit(Job):
    """`tables` maps each result table's name to its `columns`, `rows` and whether `in_file`."""

    kind = queue = "fits"
    child = "behaviour.fits.child"

    reading = models.ForeignKey(Reading, models.CASCADE, related_name="fits")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=100, blank=True)
    spec = models.JSONField()
    # The finished fit whose model decodes the tracks. Once this one is done, it has its own copy.
    earlier = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # The names that its states had when this one was submitted, as `Naming.as_pairs` gives them.
    earlier_names = models.JSONField(default=list)
    reuses = models.BooleanField(default=False)
    fingerprint = models.CharField(max_length=64, editable=False)
    summary = models.JSONField(null=True)
    # `converged` or `doubtful`, once there are results.
    verdict = models.CharField(max_length=10, blank=True)
    # `yes`, `partly` or `no`, likewise. An outdated fit was never judged so.
    suits_data = models.CharField(max_length=10, blank=True)
    tables = models.JSONField(default=dict)
    # When its results were last replaced by naming its states, until the old files are gone.
    replaced = models.DateTimeField(null=True)

    objects: ClassVar[FitManager] = FitManager()

    class Meta(Job.Meta):
        constraints = [
            models.UniqueConstraint(
                "reading",
                "fingerprint",
                condition=models.Q(status__in=STANDING),
                name="fitted_once",
            )
        ]

    @classmethod
    def waiting(cls) -> models.QuerySet[Self]:
        """People take turns: by the fewest fits running, and then by who was served longest ago."""
        theirs = (
            cls.objects.filter(created_by=OuterRef("created_by")).order_by().values("created_by")
        )
        running = theirs.filter(status=Status.RUNNING).annotate(count=Count("pk")).values("count")
        served = theirs.annotate(last=Max("started")).values("last")
        order = (Subquery(each).asc(nulls_first=True) for each in (running, served))
        return super().waiting().order_by(*order, "created")

    @classmethod
    def remove_expired(cls) -> None:
        """Only the files from before its states were named."""
        due = cls.objects.filter(replaced__lt=Now() - _SUPERSEDED_KEPT_FOR)
        for fit in due.only("claim"):
            # Listed first: a naming that begins later has moved the time, or has no folder here.
            folders = fit.superseded_folders()
            if due.filter(pk=fit.pk).update(replaced=None):
                for folder in folders:
                    remove_folder(folder)

    def superseded_folders(self) -> list[str]:
        stored = Path(default_storage.path(self.folder)).glob("*")
        return [f"{self.folder}/{it.name}" for it in stored if it.name != str(self.claim)]

    @property
    def title(self) -> str:
        kind = "Applied model" if self.applies_another else kind_of_fit(self.spec["model"])
        return self.name or f"{kind} of {self.reading.dataset.name}"

    @property
    def applies_another(self) -> bool:
        analysis = ANALYSES.get(self.spec["model"])
        return analysis is not None and analysis.earlier == "required"

    @property
    def geopackages(self) -> list[str]:
        return geopackages_among({name: it["columns"] for name, it in self.tables.items()})

    def results_summary(self) -> Summary:
        """Of a finished fit. It refuses results that this version cannot read."""
        return opened_summary(self.summary)

    @property
    def reusable(self) -> bool:
        return MODEL_FILE in self.files

    @property
    def outdated(self) -> bool:
        return self.summary is not None and is_outdated(self.summary)

    @property
    def chosen_settings(self) -> dict[str, object]:
        """Its spec, for another fit like it."""
        return without_old_defaults(self.spec) if self.outdated else dict(self.spec)

    def stored_table(self, name: str) -> StoredTable:
        self.results_summary()
        if self.tables[name]["in_file"]:
            return ParquetTable(self.stored_name(f"{name}.parquet"))
        return RowsTable(self.rows.filter(table=name), self.tables[name])

    def table(self, name: str) -> pd.DataFrame:
        return self.stored_table(name).whole()

    def contents(self) -> Contents:
        names = [name for name, layout in self.tables.items() if layout["rows"]]
        return Contents(self.results_summary(), self.table, names)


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
