from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from behaviour.jobs.health import check_health, database_answers


def show_health(request: HttpRequest) -> HttpResponse:
    return render(request, "frontend/health.html", check_health())


@login_not_required
def say_alive(request: HttpRequest) -> HttpResponse:
    """For health checks, which have no account and are told nothing more."""
    return HttpResponse(status=204 if database_answers() else 503)
