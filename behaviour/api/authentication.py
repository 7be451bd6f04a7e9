from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions

from behaviour.projects.credentials import token_holder
from behaviour.projects.models import User


class TokenAuthentication(authentication.TokenAuthentication):
    """DRF's handling of the header, with our hashed tokens."""

    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        if (user := token_holder(key)) is None:
            raise exceptions.AuthenticationFailed("The token is wrong, or has been revoked.")
        return user, None


class TokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class, name = TokenAuthentication, "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
