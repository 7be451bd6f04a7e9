"""The parts of pages that htmx fetches."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from behaviour.content_policy import Handler
from behaviour.jobs.models import Job


def show_progress(request: HttpRequest, job: Job) -> HttpResponse:
    """The part of a page that is polled. When the job has ended, the page loads again."""
    if not job.unfinished:
        return HttpResponseClientRefresh()
    return render(request, "frontend/parts/progress.html", {"job": job})


def reload_when_refused(respond: Handler) -> Handler:
    """If the thing is gone, or its viewer removed or signed out, the whole page must say so."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        if "HX-Request" in request.headers and response.status_code in (302, 403, 404):
            response.headers["HX-Refresh"] = "true"
            # A browser would follow the redirect, and htmx would never see the header.
            if response.status_code == 302:
                return HttpResponseClientRefresh()
        return response

    return middleware
