"""A request that needs a lost file is told which, and what can be done about it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

from behaviour.keeping.inventory import stored_files

_REMEDIES = {
    "uploads": "delete the dataset and upload its files again",
    "readings": "read the dataset again, and fit that",
    "fits": "delete the fit and make it again",
}


class ExplainLostFiles(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, FileNotFoundError):
            return None
        # PyArrow gives the path only in its message.
        path = str(error.filename or error).replace("\\", "/")
        if settings.MEDIA_ROOT.as_posix() not in path:
            return None
        for name, file in stored_files().items():
            if name in path:
                return _explain(request, name, file.description)
        return None


def _explain(request: HttpRequest, name: str, description: str) -> HttpResponse:
    kind, owner_id, *_ = name.split("/")
    detail = (
        f"{description} is missing from the server. Its administrator may be able to put it back "
        f"from an earlier backup. If not, {_REMEDIES[kind]}."
    )
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail, "fields": {}}, status=410)
    delete_url = reverse("delete_fit", args=[owner_id]) if kind == "fits" else None
    context = {"detail": detail, "delete_url": delete_url}
    return render(request, "frontend/lost_file.html", context, status=410)
