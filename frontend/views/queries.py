"""What a page's address says, which anyone may have edited."""

from collections.abc import Mapping
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest

from frontend.dashboards.selection import Selection
from tracks import InputError


def usable_query(request: HttpRequest) -> Mapping[str, str]:
    try:
        Selection.parse(request.GET)
    except InputError as error:
        messages.error(request, str(error))
        return {}
    return request.GET


def uuid_in(query: Mapping[str, str], name: str) -> UUID:
    try:
        return UUID(query.get(name, ""))
    except ValueError as error:
        raise Http404 from error
