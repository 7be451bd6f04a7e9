"""Ways in other than a password: API tokens and sign-in links."""

import hashlib
import secrets
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse

from behaviour.projects.models import Project, User


def issue_token(user: User, name: str) -> str:
    token = secrets.token_hex(32)
    user.api_tokens.create(name=name, digest=_digest(token))
    return token


def token_holder(token: str) -> User | None:
    return User.objects.filter(is_active=True, api_tokens__digest=_digest(token)).first()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class _SignInKeys(PasswordResetTokenGenerator):
    """A key lasts three days, or until its user next signs in."""

    key_salt = "ethostate.sign-in"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{user.pk} {user.password} {user.last_login} {timestamp}"


def sign_in_path(user: User) -> str:
    return reverse("sign_in_by_link", args=[user.pk, _SignInKeys().make_token(user)])


def link_holder(user_id: int, key: str) -> User | None:
    user = User.objects.filter(is_active=True, pk=user_id).first()
    return user if _SignInKeys().check_token(user, key) else None


@transaction.atomic
def first_user() -> User:
    """Created, with a project and no password, if there is nobody yet."""
    if user := User.objects.filter(is_active=True).order_by("pk").first():
        return user
    user = User.objects.create_superuser("researcher", password=None)
    Project.objects.found("My project", user)
    return user
