"""Long lists, a page at a time and in a number of queries that does not grow with them."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Exists, F, OuterRef
from django.http import HttpRequest

from behaviour.datasets.models import Reading
from behaviour.fits.models import Fit
from behaviour.jobs.models import Status
from behaviour.projects.access import signed_in

_PAGE_SIZE = 25


def page_of(request: HttpRequest, rows: Any, parameter: str) -> "Page[Any]":
    return Paginator(rows, _PAGE_SIZE).get_page(request.GET.get(parameter))


def page_of_fits(request: HttpRequest, **conditions: Any) -> "Page[Fit]":
    fits = Fit.objects.visible_to(signed_in(request)).filter(**conditions)
    later = Reading.objects.filter(
        dataset=OuterRef("reading__dataset"),
        created__gt=OuterRef("reading__created"),
        status=Status.DONE,
        draft=False,
    )
    fits = fits.annotate(
        findings=F("summary__findings"),
        leading=F("summary__leading_findings"),
        superseded=Exists(later),
    )
    return page_of(request, fits.defer("summary", "tables", "files"), "fits")
