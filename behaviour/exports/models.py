from datetime import timedelta
from typing import ClassVar, Self

from django.conf import settings
from django.db import models
from django.db.models.functions import Now

from behaviour.fits.models import STANDING, Fit
from behaviour.jobs.models import Job
from behaviour.storage import remove_folder

_KEPT_FOR = timedelta(hours=1)
_SHORT_EXPORT_BYTES = 20_000_000


class Export(Job):
    """A fit's report, zip, journal's tables or map file, or one of its large tables as CSV."""

    kind, queue = "exports", "readings"
    child = settings.EXPORTING_MODULE

    fit = models.ForeignKey(Fit, models.CASCADE, related_name="exports")
    name = models.CharField(max_length=60)
    coordinates = models.BooleanField()
    # The fit's when the file was asked for, because the file shows it.
    title = models.CharField(max_length=400)
    # And its claim, which changes when its states are named.
    fit_claim = models.UUIDField(null=True)

    objects: ClassVar[models.Manager["Export"]] = models.Manager()

    class Meta(Job.Meta):
        constraints = [
            models.UniqueConstraint(
                fields=["fit", "name", "coordinates", "title", "fit_claim"],
                condition=models.Q(status__in=STANDING),
                name="exported_once",
            )
        ]

    @classmethod
    def short_among(cls, jobs: models.QuerySet[Self]) -> models.QuerySet[Self]:
        return jobs.filter(fit__stored_bytes__lte=_SHORT_EXPORT_BYTES)

    @classmethod
    def remove_expired(cls) -> None:
        for export in cls.objects.filter(finished__lt=Now() - _KEPT_FOR):
            folder = export.folder
            export.delete()
            remove_folder(folder)
