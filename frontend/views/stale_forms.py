"""What a person sees when a form has outlived its CSRF cookie or its session."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from behaviour.content_policy import Handler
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


def explain_unsent_forms(respond: Handler) -> Handler:
    """Signing in leads on to where a form was sent, which may be no page at all."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        is_page = request.method == "GET" and not request.path.startswith("/api/")
        if response.status_code != 405 or not is_page:
            return response
        context = {"page": reverse("home"), "signed_out": True}
        explanation = render(request, "frontend/stale_form.html", context, status=405)
        explanation["Allow"] = response["Allow"]
        return explanation

    return middleware
