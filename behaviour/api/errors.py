"""One format for every error: `detail` for a person, and `fields` where some are at fault."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from behaviour.exports.actions import UnavailableError
from behaviour.limits import LimitError
from tracks import InputError
from tracks.reading.sources import TOO_MANY_FILES


def describe_error(error: Exception, context: dict[str, object]) -> Response | None:
    if isinstance(error, InputError):
        status = error.status if isinstance(error, LimitError) else 400
        return Response({"detail": str(error), "fields": {}}, status=status)
    if isinstance(error, UnavailableError):
        return Response({"detail": str(error), "fields": {}}, status=503)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, ValidationError):
        fields = {name: _flatten(complaints) for name, complaints in response.data.items()}
        detail = " ".join(f"{name}: {complaint}" for name, complaint in fields.items())
        response.data = {"detail": detail, "fields": fields}
    else:
        response.data = {"detail": response.data["detail"], "fields": {}}
    return response


def _flatten(complaints: Any) -> str:
    if isinstance(complaints, str):
        return complaints
    return " ".join(
        map(_flatten, complaints.values() if isinstance(complaints, dict) else complaints)
    )


@login_not_required
@csrf_exempt
def refuse_unknown_path(request: HttpRequest) -> HttpResponse:
    detail = "There is no such path. They are listed at /api/v1/docs/."
    return JsonResponse({"detail": detail, "fields": {}}, status=404)


def describe_bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """For what Django refuses before any view sees it."""
    detail, status = "The request is malformed, or names a host that is not this server's.", 400
    if isinstance(exception, TooManyFilesSent):
        detail, status = TOO_MANY_FILES, 413
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        detail, status = "Beside its files, a form may hold 1,000 fields and 2.5 MB.", 413
    return _plainly(request, detail, status)


def describe_crash(request: HttpRequest) -> HttpResponse:
    detail = "The server failed, or cannot reach its database. Try again; details are in its log."
    return _plainly(request, detail, 500)


def _plainly(request: HttpRequest, detail: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail, "fields": {}}, status=status)
    return HttpResponse(detail, content_type="text/plain", status=status)


def add_to_schema(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    text = {"type": "string"}
    result["components"]["schemas"]["Error"] = {
        "type": "object",
        "properties": {"detail": text, "fields": {"type": "object", "additionalProperties": text}},
        "required": ["detail", "fields"],
    }
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = {"description": "Refused", "content": content}
    return result
