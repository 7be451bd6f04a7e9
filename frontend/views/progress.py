from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from behaviour.jobs.models import Job


def show_progress(request: HttpRequest, job: Job) -> HttpResponse:
    """The part of a page that is polled. When the job has ended, the page loads again."""
    if not job.unfinished:
        return HttpResponseClientRefresh()
    return render(request, "frontend/progress.html", {"job": job})
