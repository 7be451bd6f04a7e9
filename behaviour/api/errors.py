"""One format for every error: `detail` for a person, and `fields` where some are at fault."""

from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from tracks import InputError


def describe_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InputError):
        return Response({"detail": str(error), "fields": {}}, status=400)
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
