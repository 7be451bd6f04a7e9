"""Ways in other than a password: API tokens, and links to sign in or to choose one."""

import hashlib
import secrets
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from behaviour.projects.models import ApiToken, Project, User


def issue_token(user: User, name: str) -> tuple[ApiToken, str]:
    token = secrets.token_hex(32)
    return user.api_tokens.create(name=name, digest=digest_of(token)), token


def token_holder(token: str) -> User | None:
    return User.objects.filter(is_active=True, api_tokens__digest=digest_of(token)).first()


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class _SignInKeys(PasswordResetTokenGenerator):
    """A key lasts three days, or until its user next signs in."""

    key_salt = "ethostate.sign-in"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{user.pk} {user.password} {user.last_login} {timestamp}"


def sign_in_path(user: User) -> str:
    return reverse("sign_in_by_link", args=[user.pk, _SignInKeys().make_token(user)])


def password_path(user: User) -> str:
    """Good once, and for three days."""
    parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return reverse("password_reset_confirm", args=parts)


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
