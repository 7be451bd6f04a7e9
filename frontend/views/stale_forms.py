"""What a person sees when a form fails Django's CSRF check."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from behaviour.projects.repeats import earlier_destination


def refuse_stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": f"CSRF Failed: {reason}", "fields": {}}, status=403)
    # Signing in changes the cookie, which may have arrived between the two clicks of a double one.
    if destination := earlier_destination(request):
        return redirect(destination)
    page = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(page, request.get_host()):
        page = reverse("home")
    context = {"page": page, "from_elsewhere": reason.startswith(("Origin", "Referer"))}
    return render(request, "frontend/stale_form.html", context, status=403)
