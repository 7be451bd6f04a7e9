"""Ways in other than a password: API tokens, and links to sign in or to choose one."""

import hashlib
import secrets
from typing import Any

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from behaviour.projects.models import ApiToken, Project, User
from tracks import InputError


def issue_token(user: User, name: str, token: str = "") -> tuple[ApiToken, str]:
    token = token or secrets.token_hex(32)
    return user.api_tokens.create(name=name, digest=digest_of(token)), token


def token_holder(token: str) -> User | None:
    return User.objects.filter(is_active=True, api_tokens__digest=digest_of(token)).first()


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class _SignInKeys(PasswordResetTokenGenerator):
    """A key lasts three days, or until its user next signs in."""

    key_salt = "ethostate.sign-in"

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{user.pk} {user.password} {user.last_login} {timestamp}{user.access_mark}"


class PasswordKeys(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        return f"{super()._make_hash_value(user, timestamp)}{user.access_mark}"

    def check_token(self, user: Any, token: str | None) -> bool:
        return super().check_token(user, token) and bool(user.is_active)


def sign_in_path(user: User) -> str:
    return reverse("sign_in_by_link", args=[user.pk, _SignInKeys().make_token(user)])


def password_path(user: User) -> str:
    """Good once, and for three days."""
    parts = [urlsafe_base64_encode(str(user.pk).encode()), PasswordKeys().make_token(user)]
    return reverse("password_reset_confirm", args=parts)


def link_holder(user_id: int, key: str) -> User | None:
    user = User.objects.filter(is_active=True, pk=user_id).first()
    return user if _SignInKeys().check_token(user, key) else None


@transaction.atomic
def first_user() -> User:
    """Created, with a project and no password, if there is nobody yet. Nobody stands in for her."""
    user = User.objects.order_by("pk").first()
    if user is None:
        user = User.objects.create_superuser("researcher", password=None)
        Project.objects.found("My project", user)
    if not user.is_active:
        raise InputError(
            f"The first account, '{user}', is inactive. Name your own, as in ethostate link --user "
            f"NAME. If that one is yours, bring it back with ethostate administrator {user}"
        )
    return user
