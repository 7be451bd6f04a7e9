"""Who is asking."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from behaviour.projects.models import User


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user
