"""The limit on what one project may store."""

from django.conf import settings
from django.db.models import Sum

from behaviour.datasets.models import Reading, Upload
from behaviour.limits import LimitError
from behaviour.projects.models import Project


def used_bytes(project: Project) -> int:
    readings = Reading.objects.filter(dataset__project=project)
    sums = [
        Upload.objects.filter(dataset__project=project).aggregate(total=Sum("size")),
        readings.aggregate(total=Sum("stored_bytes")),
        readings.aggregate(total=Sum("fits__stored_bytes")),
    ]
    return sum(each["total"] or 0 for each in sums)


def require_room(project: Project, more_bytes: int = 0) -> None:
    """A job's size is not known beforehand, so the one that crosses the limit still finishes."""
    if (used := used_bytes(project)) + more_bytes >= settings.PROJECT_GB * 1e9:
        raise LimitError(
            f"The project holds {used / 1e9:.3g} GB, and this would take it past its limit of "
            f"{settings.PROJECT_GB:g} GB. Delete datasets or fits that you no longer need, or ask "
            "the administrator for more room.",
            status=413,
        )
