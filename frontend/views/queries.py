"""What a page's address says, which anyone may have edited."""

from collections.abc import Mapping
from dataclasses import replace
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest

from frontend.dashboards.parts import Findings
from frontend.dashboards.selection import Selection
from tracks import InputError


def selected(request: HttpRequest, findings: Findings) -> Findings:
    """With the address's selection or, if that cannot be used, with none and a message."""
    # The form says that its times are local. Other addresses are in UTC, as the API's are.
    zone = findings.clock["zone"] if findings.clock and request.GET.get("local") else "UTC"
    try:
        chosen = replace(findings, selection=Selection.parse(request.GET, zone))
        if chosen.selection.group and chosen.has("timeline"):
            chosen.selected("timeline")
    except InputError as error:
        messages.error(request, str(error))
        return findings
    return chosen


def uuid_in(query: Mapping[str, str], name: str) -> UUID:
    try:
        return UUID(query.get(name, ""))
    except ValueError as error:
        raise Http404 from error
