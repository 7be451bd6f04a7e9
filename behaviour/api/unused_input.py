"""Whatever a request holds must be in the API's schema, so that none of it is ever ignored."""

import functools
import re
from collections.abc import Mapping
from typing import Any

from django.http import QueryDict
from rest_framework.exceptions import ValidationError
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from tracks.errors import quoted

# Each name's JSON schema. None stands for any names, which the view itself then checks.
Accepted = dict[str, Any] | None
_FOR_DJANGO = ("csrfmiddlewaretoken", "format")


class RefuseUnusedInput(BasePermission):
    """A permission only so that it runs for every view, once the caller is known."""

    def has_permission(self, request: Request, view: object) -> bool:
        method = "get" if request.method == "HEAD" else str(request.method).lower()
        for pattern, operations in _operations():
            if pattern.fullmatch(request.path_info) and method in operations:
                in_address, in_body = operations[method]
                complaints = _complaints(request.query_params, in_address, "the address")
                if isinstance(request.data, Mapping):
                    complaints |= _complaints(request.data, in_body, "the body")
                elif in_body == {}:
                    complaints["body"] = "This request takes none."
                if request.query_params.get("format", "json") != "json":
                    complaints["format"] = "The path says what is sent, such as NAME.csv."
                if complaints:
                    raise ValidationError(complaints)
                break
        return True


def _complaints(sent: Mapping[str, Any], accepted: Accepted, where: str) -> dict[str, str]:
    if accepted is None:
        return {}
    complaints = {}
    for name in sent:
        repeated = isinstance(sent, QueryDict) and len(sent.getlist(name)) > 1
        if name not in accepted and name not in _FOR_DJANGO:
            takes = quoted(accepted, 40) if accepted else "nothing"
            complaints[name] = f"This request has no use for it. In {where}, it takes {takes}."
        elif repeated and accepted.get(name, {}).get("type") != "array":
            complaints[name] = "It was given more than once. Give one."
    return complaints


@functools.cache
def _operations() -> list[tuple[re.Pattern[str], dict[str, tuple[Accepted, Accepted]]]]:
    """For each path and method, what is accepted in the address and in the body."""
    # It imports DRF's views, which import this module.
    from drf_spectacular.generators import SchemaGenerator

    schema = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    components, found = schema["components"]["schemas"], []
    # `fits/plan/` must be tried before `fits/{id}/`.
    for path in sorted(schema["paths"], key=lambda path: path.count("{")):
        pattern = "[^/]+".join(map(re.escape, re.split(r"\{\w+\}", path)))
        operations = {
            method: (_in_address(operation), _in_body(operation, components))
            for method, operation in schema["paths"][path].items()
        }
        found.append((re.compile(pattern), operations))
    return found


def _in_address(operation: dict[str, Any]) -> Accepted:
    parameters = [each for each in operation.get("parameters", []) if each["in"] == "query"]
    if any(each["schema"].get("type") == "object" for each in parameters):
        return None
    return {each["name"]: each["schema"] for each in parameters}


def _in_body(operation: dict[str, Any], components: dict[str, Any]) -> Accepted:
    if "requestBody" not in operation:
        return {}
    body = next(iter(operation["requestBody"]["content"].values()))["schema"]
    if "$ref" not in body:
        return None
    return dict(components[body["$ref"].rpartition("/")[2]]["properties"])
