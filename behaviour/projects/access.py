"""Who is asking."""

from django.conf import settings
from django.contrib import auth
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from behaviour.projects.models import User


def signed_in(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise PermissionDenied("Sign in first.")
    return request.user


def sign_in(request: HttpRequest, user: User) -> None:
    """For someone who has shown a link, in place of a password."""
    auth.login(request, user, settings.AUTHENTICATION_BACKENDS[-1])
